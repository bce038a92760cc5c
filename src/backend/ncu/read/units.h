/* Numbers as ncu prints them for people: scaled, as in "Kbyte/block", and with the locale's marks. */
#pragma once

/* The mark that the cell shows to be the decimal one, '.' or ','; 0 if it could be either, as in 12,500. */
char ncu_decimal_mark_of(const char *cell);
/* In ncu's base units: ns, bytes, Hz. `decimal_mark` may be 0. NAN for text, and for a unit of unknown size. */
double ncu_base_value(const char *cell, const char *unit, char decimal_mark);
