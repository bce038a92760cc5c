#include "backend/backend.h"
#include "backend/kit/platforms/platforms.h"

static const struct remedy remedies[] = {
    {"cache_misses", "Miss the cache less",
     "walk memory in the order it is laid out, or work on tiles that fit the cache", NULL},
    {"cache_misses/last", "Touch less memory",
     "use data again while it is cached, or make it smaller; if these are first touches, measure a later launch", NULL},
    {"branch_misses", "Make the branches predictable", "sort the data, or compute both sides and select", NULL},
    {"icache_misses", "Shrink the hot code", "inline and unroll less, so that it fits the cache", NULL},
    {"call_overhead", "Inline the small function",
     "let the compiler inline it: define it in a header, or build with -flto", NULL},
    {"allocation", "Allocate once", "reserve or reuse the memory, outside the hot code", NULL},
    {"launch_overhead/loader", "Measure more than the start",
     "name a function with --kernel-name, or give the program more work", NULL},
    {"launch_overhead", "Give the program more work", "loop over the code to be measured, or give it a larger input",
     NULL},
    {"blocked", "Wait less", "look for sleeps, locks and input or output, and overlap them with the work", NULL},
    {"hot_spot", "Do less in the hottest code", "use a cheaper algorithm there, or have the loop vectorised", NULL},
    {0},
};

const struct platform host_platform = {
    .launch_bound_us = 1000,
    .allocator_functions = TEXT_LIST("malloc*", "free", "cfree*", "calloc", "realloc", "_int_malloc*", "_int_free*",
                                     "_int_realloc*", "operator new*", "operator delete*"),
    .remedies = remedies,
};
