/* make_callgrind BYTES: prints a callgrind file of about that size, shaped like that of a large program counted with
 * cache and branch simulation and one cost line per instruction. The counts are made up. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { EVENT_COUNT = 13, FUNCTIONS_PER_FILE = 20, HEADER_COUNT = 50 };

static uint64_t totals[EVENT_COUNT];
static long long written;

static unsigned pick(unsigned below)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(state >> 33) % below;
}

static void print_counts(bool is_own)
{
    static const unsigned lengths[] = {1, 1, 1, 2, 2, 3, 5, 9, 10, 11, 13};
    unsigned length = lengths[pick(sizeof(lengths) / sizeof(*lengths))];
    unsigned runs = 1 + pick(1U << pick(18));
    for (unsigned event = 0; event < length; event++) {
        unsigned count = event == 0 ? runs : event < 3 ? runs * pick(2) : pick(3) / 2;
        written += printf(" %u", count);
        totals[event] += is_own ? count : 0;
    }
    written += printf("\n");
}

static void print_function(unsigned id)
{
    static bool header_is_named[HEADER_COUNT];
    unsigned file = HEADER_COUNT + id / FUNCTIONS_PER_FILE;
    if (id % FUNCTIONS_PER_FILE == 0)
        written += printf("fl=(%u) /build/project/src/part%u/unit%u.cpp\n", file, file % 40, file);
    written +=
        printf("fn=(%u) project::Unit%u::step%u(std::vector<float, std::allocator<float> > const&)\n", id, file, id);
    unsigned first_line = 10 + id % FUNCTIONS_PER_FILE * 60;
    for (unsigned block = 1 + pick(12); block > 0; block--) {
        unsigned header = pick(2 * HEADER_COUNT);
        if (header < HEADER_COUNT) {
            written +=
                printf(header_is_named[header] ? "fi=(%u)\n" : "fi=(%1$u) /build/project/include/h%1$u.h\n", header);
            header_is_named[header] = true;
        }
        written +=
            printf("0x%x %u", 0x1000 + id * 0x400, header < HEADER_COUNT ? 1 + pick(2000) : first_line + pick(40));
        print_counts(true);
        for (unsigned instruction = pick(30); instruction > 0; instruction--) {
            written += printf("+%u %s", 1 + pick(7), pick(3) ? "*" : "+1");
            print_counts(true);
        }
        if (header < HEADER_COUNT)
            written += printf("fe=(%u)\n", file);
        if (id % FUNCTIONS_PER_FILE > 0 && pick(2)) {
            written += printf("cfn=(%u)\ncalls=%u 0x1000 10\n+5 %u", id - 1, 1 + pick(100), first_line);
            print_counts(false);
        }
    }
    written += printf("\n");
}

int main(int count, char **arguments)
{
    if (count != 2)
        return 2;
    long long wanted = strtoll(arguments[1], NULL, 10);
    printf("# callgrind format\nversion: 1\ncreator: make_callgrind\npid: 1\ncmd:  ./generated\npart: 1\n\n"
           "positions: instr line\nevents: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw Bc Bcm Bi Bim\n\n"
           "ob=(1) /build/project/generated\n");
    for (unsigned id = 0; written < wanted; id++)
        print_function(id);
    printf("totals:");
    for (int event = 0; event < EVENT_COUNT; event++)
        printf(" %llu", (unsigned long long)totals[event]);
    printf("\n");
    return fclose(stdout) != 0;
}
