/* Costs by function and by source line, summed over any number of dumps. Zeroed, it is empty. */
#pragma once

#include "backend/callgrind/read/events.h"
#include "backend/kit/host.h"
#include "base/strvec.h"

/* Functions are told apart by name and object. Levels of recursion are one function. */
struct costs_function {
    const char *name;
    const char *object;
    const char *file; /* NULL without line tables */
    struct counts self;
    uint64_t inclusive; /* instructions; 0 if its return is lost */
    uint64_t calls;
    uint64_t entries; /* the calls that were not recursive */
    uint64_t start;   /* its address; this and the next are set by addresses.h */
    bool return_lost; /* callgrind missed it, and charged the function for what ran afterwards */
};

struct costs_line {
    const char *file;
    long number;
    uint64_t instructions;
};

struct costs_call {
    uint32_t caller;
    uint32_t callee;
    uint64_t entries; /* these two leave recursive calls out */
    uint64_t instructions;
};

#define NO_FUNCTION UINT32_MAX

/* One cost line of a dump. */
struct costs_row {
    uint32_t function;
    uint32_t callee; /* NO_FUNCTION for the function's own cost */
    uint32_t file;
    uint32_t line;    /* 0 if it has none */
    uint64_t address; /* in its object; 0 without --dump-instr */
    uint64_t target;  /* likewise, of a call */
    uint64_t calls;
    struct counts cost;
};

struct costs {
    bool wants_lines;
    bool wants_line_counts; /* every event of each line, which takes five times the memory */
    bool wants_calls;
    bool wants_rows;

    unsigned events; /* those that every dump counted */
    struct counts total;
    VECTOR(struct costs_function) functions;
    VECTOR(struct costs_line) lines;
    VECTOR(struct counts) line_counts; /* in step with `lines`, if wanted */
    VECTOR(struct costs_call) calls;   /* each pair once */
    VECTOR(struct costs_row) rows;

    struct intern names; /* of objects, files and functions */
    struct intern function_keys;
    struct intern call_keys;
    struct intern page_keys;
    VECTOR(struct line_page) pages;
    size_t last_page;
};

#define AUTO_COSTS AUTO(costs_release) struct costs

/* These find or add. Names are numbers in `names`. */
uint32_t costs_function(struct costs *costs, uint32_t object, uint32_t name);
void costs_add_line(struct costs *costs, uint32_t file, uint32_t number, const struct counts *cost);
void costs_add_call(struct costs *costs, struct costs_call call);

/* Sets `reached[f]` for each function that `from` calls, directly or not. The calls must be sorted first. */
void costs_sort_calls(struct costs *costs);
void costs_reach(const struct costs *costs, uint32_t from, bool *reached);
/* The same by paths that enter no function of `avoided`. */
void costs_reach_around(const struct costs *costs, uint32_t from, const bool *avoided, bool *reached);
/* The same from each function that is marked. The caller frees the array. */
bool *costs_reach_from_all(const struct costs *costs, const bool *from);
/* Whether a function with such a name ran. `among` may be NULL, or marks the functions to look at. */
bool costs_has_function(const struct costs *costs, const char *const *globs, const bool *among);
/* The functions, by falling cost of their own. The caller frees the array. */
const struct costs_function **costs_rank(const struct costs *costs);
/* Appends the files that have lines, the costliest first. */
void costs_rank_files(const struct costs *costs, struct strvec *out);
void costs_release(struct costs *costs);
