/* What the log can say, the blocks that each thing spoils, and the remedies. */
#pragma once

#include "backend/kit/symptoms.h"

#define COUNTER_BLOCKS                                                                                                 \
    (BLOCK_BIT(BLOCK_DETAILS) | BLOCK_BIT(BLOCK_ROOFLINE) | BLOCK_BIT(BLOCK_MEMORY_DETAIL) | BLOCK_BIT(BLOCK_RAW_DATA))
/* Those that are worthless when a replay round is lost. */
#define REPLAYED_BLOCKS (COUNTER_BLOCKS | BLOCK_BIT(BLOCK_KERNEL_SCALE))
#define SOURCE_BLOCKS (BLOCK_BIT(BLOCK_SOURCE) | BLOCK_BIT(BLOCK_WARP_STALL))
#define SIMULATED_BLOCKS (BLOCK_BIT(BLOCK_INSTRUCTION_TIMELINE) | BLOCK_BIT(BLOCK_TIMELINE_DETAIL))
#define TRACE_BLOCKS (BLOCK_BIT(BLOCK_TIMELINE) | SIMULATED_BLOCKS)
#define PROFILED_BLOCKS (BLOCK_ALL & ~BLOCK_BIT(BLOCK_ONCHIP_MEMORY))

#define REMEDY_TOOLKIT "source the CANN toolkit's set_env.sh"
#define REMEDY_DRIVER REMEDY_TOOLKIT ", mount the driver if this is a container, or use --simulator"
#define NO_DEVICE "no Ascend device is visible: there is no /dev/davinci*"
#define REMEDY_DEVICE "start the container with its devices, run on a machine that has a card, or use --simulator"
#define REMEDY_LINES "compile the kernel with -g (not -O0), or pass --debug-rebuild-command"
#define REMEDY_IDLE "run again on an idle device"

/* Phrases whose meaning depends on the rest of the log, or on the machine. */
#define PHRASE_UNSUPPORTED "is not supported on current chip"
#define PHRASE_WRONG_CHIP "maybe in wrong soc platform"
#define PHRASE_NO_WORKER "Cannot find msopprof"
#define PHRASE_WRITABLE "is writable by any other users"
#define PHRASE_FOREIGN "and the current owner have inconsistent permission"
#define PHRASE_LAUNCHES_FAILED "Profiling kernels result is"
#define PHRASE_LOW_CLOCK "is lower than the rated frequency"
#define PHRASE_WARM_CACHE "Clear L2Cache failed"
#define PHRASE_SIMULATOR_TIMEOUT "The timeout has reached"

extern const struct symptom msprof_symptoms[];
