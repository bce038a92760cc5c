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
#define REMEDY_LINES "compile the kernel with -g (not -O0), or pass --debug-rebuild-command"
#define REMEDY_IDLE "run again on an idle device"

extern const struct symptom msprof_symptoms[];
