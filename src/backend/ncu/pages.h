/* Readers of the pages other than the raw one. Those that take a detail add what it wants. */
#pragma once

#include "backend/ncu/launch.h"

/* source.c: lines and instructions; then the text of the files that those lines are in. */
bool ncu_read_source_counters(struct ncu_report *report, long launch_id, struct detail *out, struct error *err);
bool ncu_read_source_text(struct ncu_report *report, long launch_id, struct detail *out, struct error *err);

/* tables.c: a table for each section and each chart in it; then series over time and the instruction mix. */
bool ncu_read_sections(struct ncu_report *report, long launch_id, struct detail *out, struct error *err);
bool ncu_read_samples(struct ncu_report *report, long launch_id, struct detail *out, struct error *err);

/* advice.c: `kernels` holds, by launch id, the kernel whose advice that launch's rules are, or NULL. */
bool ncu_read_advice(struct ncu_report *report, struct kernel *const *kernels, size_t launch_count,
                     struct profile *profile, struct error *err);

/* session.c: the settings that move the numbers, as conditions. */
bool ncu_read_session(struct ncu_report *report, struct profile *profile, struct error *err);
