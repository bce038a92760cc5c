#include "matmul.h"

#include <stdio.h>
#include <string.h>

static float a[SIZE][SIZE], b[SIZE][SIZE], c[SIZE][SIZE];

/* The inputs are small whole numbers, so the sums are exact in any order. */
static int count_wrong_rows(void)
{
    float b_sums[SIZE] = {0};
    for (int k = 0; k < SIZE; k++)
        for (int j = 0; j < SIZE; j++)
            b_sums[k] += b[k][j];
    int wrong = 0;
    for (int i = 0; i < SIZE; i++) {
        float difference = 0;
        for (int j = 0; j < SIZE; j++)
            difference += c[i][j] - a[i][j] * b_sums[j];
        wrong += difference != 0;
    }
    return wrong;
}

int main(int count, char **arguments)
{
    const char *kernel = count > 1 ? arguments[1] : "naive";
    for (int i = 0; i < SIZE; i++)
        for (int j = 0; j < SIZE; j++) {
            a[i][j] = (float)((i + j) % 7);
            b[i][j] = (float)((i * j) % 5);
        }

    if (strcmp(kernel, "naive") == 0) {
        matmul_naive(a, b, c);
    } else if (strcmp(kernel, "tiled") == 0) {
        matmul_tiled(a, b, c);
    } else {
        fprintf(stderr, "usage: %s [naive|tiled]\n", arguments[0]);
        return 2;
    }
    int wrong = count_wrong_rows();
    printf("%s: %s\n", kernel, wrong ? "WRONG" : "correct");
    return wrong != 0;
}
