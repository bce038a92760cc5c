/* A stand-in for `msprof op`, or for `msopprof` when called by that name. Its figures are made up.
 *
 * It runs the application, which announces launches by appending lines to the file $DOUBLE_LAUNCH_FILE:
 *
 *     SYMBOL DURATION_US [vector|cube|mix] [DEVICE] [simt] [nolines] [lccl] [marks] [blocks=N]
 *
 * If there is none, one `add_custom 16.5 vector` is assumed.
 *
 *     DOUBLE_CHIP          a2 (default), 950, 310p, 310b, none (no driver), unsupported
 *     DOUBLE_RELEASE       master (default), 26.0
 *     DOUBLE_HIDE          metrics to leave out of the help and to refuse, separated by commas
 *     DOUBLE_CALLS         a file that gets one line of arguments for each run but --help and --version
 *     DOUBLE_SLEEP_MS      added to each run
 *     DOUBLE_SOURCE        the kernel's source file; lines 3 to 6 have costs, and line 4 the highest
 *     DOUBLE_SPANS         spans in a trace
 *     DOUBLE_INSTRUCTIONS  instructions in a source map
 *     DOUBLE_REPLAY        a recorded case to play back: OPPROF_* or output/OPPROF_*, and perhaps stdout.txt, run.txt
 *     DOUBLE_REPLAY_LINK   if set, its files are hard-linked instead of copied
 *     DOUBLE_FAULT         NAME[:METRIC], in runs whose metrics hold METRIC; several are separated by spaces.
 *                          `merged` as METRIC means runs of three metrics or more
 *
 * Faults: no-kernel, empty (a clean log and no file), hang (until SIGINT), hang-deaf (until SIGKILL), crash, app-exit,
 * lost-rounds, no-counters, busy, low-clock, cut-bin, cut-csv, cut-trace, no-lines, no-samples (timelines and stalls),
 * no-roofline, no-simulation (TimelineDetail fails), marks-full, refuse, all-na, few-rows, no-rows (in
 * PipeUtilization.csv), silent-skips (the log names no skipped launch), no-snapshot (in kernel replay), no-l2-bin,
 * unread-round, warm-cache, launcher-fails (TimelineDetail's own), slow-simulation (it reaches --timeout),
 * swallows-interrupt (hangs until the second SIGINT). */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

enum chip { CHIP_310P = 1, CHIP_A2 = 2, CHIP_950 = 4, CHIP_SIMULATOR = 8, CHIP_NO_DRIVER = 16, CHIP_UNSUPPORTED = 32 };

struct settings {
    bool front_end; /* called as `msprof op`, which drops the exit status */
    bool simulator;
    bool old_release;
    bool is_310b; /* it has the 310P's help */
    bool replays_application;
    bool times_out;
    enum chip chip;
    const char *metrics;
    const char *output;
    const char *kernel_name;
    const char *soc_version;
    long launch_count;
    long launch_skip;
    char **application;
};

struct launch {
    char symbol[256];
    char type[8];
    double duration_us;
    int device;
    int index;
    int block_dim;
    bool simt;
    bool lines;
    bool communicates;
    bool marks;
};

/* One visualize_data.bin section being written. */
struct section {
    FILE *file;
    long header_offset;
    long body_offset;
    int id;
};

extern struct settings settings;

#define FORMAT(index) __attribute__((format(printf, (index), (index) + 1)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* support.c */
void say(const char *tag, const char *format, ...) FORMAT(2);
_Noreturn void leave(int status);
const char *variable(const char *name, const char *fallback);
long number_variable(const char *name, long fallback);
bool list_has(const char *list, char separator, const char *item);
bool asked(const char *metric);
bool fault(const char *name);
/* The text lasts for the next 15 calls. */
const char *text_of(const char *format, ...) FORMAT(1);
bool make_folders(const char *path);
FILE *create(const char *folder, const char *name);
void cut_file(const char *folder, const char *name);
/* `path` is for id 1 only. */
struct section section_begin(FILE *file, int id, const char *path);
void section_end(struct section section);

/* arguments.c */
void read_arguments(char **words);

/* csv.c */
const char *unit_name(const struct launch *launch, int unit);
int unit_count(const struct launch *launch);
double unit_time_us(const struct launch *launch, int block, int unit);
enum { BLOCK_DIM = 4 };
void write_csv_files(const struct launch *launch, const char *folder, const char *stamp);

/* board.c */
const char *plain_name(const char *symbol);
const char *soc_name(void);
int clock_mhz(void);
bool has_counters(void);
void write_board(const struct launch *launch, const char *folder, const char *stamp);

/* source.c */
const char *source_path(void);
void write_source_sections(FILE *bin, const struct launch *launch, bool simulated);

/* trace.c */
bool has_board_trace(const struct launch *launch);
void write_board_trace(FILE *file, const struct launch *launch);
void write_simulation(const struct launch *launch, const char *folder, const char *stamp);

/* replay.c */
enum chip recorded_chip(const char *folder);
_Noreturn void replay(const char *folder);
