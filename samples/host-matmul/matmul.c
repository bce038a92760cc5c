#include "matmul.h"

/* Each must divide SIZE. */
#ifndef TILE_ROWS
#define TILE_ROWS 32
#endif
#ifndef TILE_COLUMNS
#define TILE_COLUMNS 32
#endif

/* Walks down a column of `b`, so nearly every read of it misses the cache. */
void matmul_naive(const float a[SIZE][SIZE], const float b[SIZE][SIZE], float c[restrict SIZE][SIZE])
{
    for (int i = 0; i < SIZE; i++)
        for (int j = 0; j < SIZE; j++)
            for (int k = 0; k < SIZE; k++)
                c[i][j] += a[i][k] * b[k][j];
}

/* Keeps one tile of `b` in the cache, and walks along its rows. */
void matmul_tiled(const float a[SIZE][SIZE], const float b[SIZE][SIZE], float c[restrict SIZE][SIZE])
{
    for (int row = 0; row < SIZE; row += TILE_ROWS)
        for (int column = 0; column < SIZE; column += TILE_COLUMNS)
            for (int i = 0; i < SIZE; i++)
                for (int k = row; k < row + TILE_ROWS; k++)
                    for (int j = 0; j < TILE_COLUMNS; j++)
                        c[i][column + j] += a[i][k] * b[k][column + j];
}
