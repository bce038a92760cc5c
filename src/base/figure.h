/* Numbers as people read them. What is not finite is written as "-". */
#pragma once

struct figure {
    char text[96];
};

/* The word to put after a value: its unit, or what is `counted` when the unit says nothing, as "count" does. */
const char *figure_unit(const char *unit, const char *counted);
/* Every digit that was measured: "22122.779297", "1,048,576". A unit that is NULL or "count" is left out. */
struct figure figure_exact(double value, const char *unit);
/* About four digits: "22,123", "0.01234". */
struct figure figure_rounded(double value, const char *unit);
/* "+12.3%". A change that is not zero never reads as zero. */
struct figure figure_change(double percent);
/* For programs: no grouping, and empty when not finite. */
struct figure figure_plain(double value);
/* "1 launch", "3 launches". */
struct figure figure_count(double count, const char *singular, const char *plural);
