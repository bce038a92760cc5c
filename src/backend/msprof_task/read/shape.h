/* A launch's shape in a few words, the same however a release spells it. */
#pragma once

/* "32,1024;1024 FLOAT, block dim 16". Texts that are unknown are empty, and `block_dim` is -1. NULL if all are. The
 * caller frees it. */
char *shape_describe(const char *input_shapes, const char *data_types, long block_dim);
