#include "matmul.h"

enum { TILE = 32 };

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
    for (int row = 0; row < SIZE; row += TILE)
        for (int column = 0; column < SIZE; column += TILE)
            for (int i = 0; i < SIZE; i++)
                for (int k = row; k < row + TILE; k++)
                    for (int j = 0; j < TILE; j++)
                        c[i][column + j] += a[i][k] * b[k][column + j];
}
