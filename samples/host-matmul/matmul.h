#pragma once

#ifdef MATRIX_SIZE
enum { SIZE = MATRIX_SIZE };
#else
enum { SIZE = 128 };
#endif

/* Both add the product of `a` and `b` to `c`. */
void matmul_naive(const float a[SIZE][SIZE], const float b[SIZE][SIZE], float c[restrict SIZE][SIZE]);
void matmul_tiled(const float a[SIZE][SIZE], const float b[SIZE][SIZE], float c[restrict SIZE][SIZE]);
