// y = a * x + y in two ways that differ only in how neighbouring threads touch memory.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#ifndef ELEMENT_COUNT
#define ELEMENT_COUNT 4194304
#endif
#ifndef THREADS_PER_BLOCK
#define THREADS_PER_BLOCK 256
#endif

constexpr int COUNT = ELEMENT_COUNT;
constexpr int ITEMS_PER_THREAD = 16;
constexpr int BLOCKS = COUNT / (THREADS_PER_BLOCK * ITEMS_PER_THREAD);
static_assert(COUNT % (THREADS_PER_BLOCK * ITEMS_PER_THREAD) == 0, "each block takes a whole share");
constexpr int LAUNCHES = 5;

__global__ void saxpy_strided(float a, const float *x, float *y)
{
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * ITEMS_PER_THREAD;
    for (int i = first; i < first + ITEMS_PER_THREAD; i++)
        y[i] = a * x[i] + y[i];
}

__global__ void saxpy_coalesced(float a, const float *x, float *y)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < COUNT; i += gridDim.x * blockDim.x)
        y[i] = a * x[i] + y[i];
}

static void check(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    std::fprintf(stderr, "saxpy: %s\n", cudaGetErrorString(status));
    std::exit(1);
}

static float *copy_to_device(const std::vector<float> &values)
{
    float *copy = nullptr;
    check(cudaMalloc(&copy, COUNT * sizeof(float)));
    check(cudaMemcpy(copy, values.data(), COUNT * sizeof(float), cudaMemcpyHostToDevice));
    return copy;
}

int main(int count, char **words)
{
    const std::string kernel = count == 2 ? words[1] : "";
    if (kernel != "strided" && kernel != "coalesced") {
        std::fprintf(stderr, "usage: saxpy strided|coalesced\n");
        return 2;
    }
    std::vector<float> x(COUNT), y(COUNT, 1.0f);
    for (int i = 0; i < COUNT; i++)
        x[i] = static_cast<float>(i % 1000);
    float *device_x = copy_to_device(x);
    float *device_y = copy_to_device(y);

    for (int launch = 0; launch < LAUNCHES; launch++) {
        if (kernel == "strided")
            saxpy_strided<<<BLOCKS, THREADS_PER_BLOCK>>>(2.0f, device_x, device_y);
        else
            saxpy_coalesced<<<BLOCKS, THREADS_PER_BLOCK>>>(2.0f, device_x, device_y);
        check(cudaGetLastError());
    }
    check(cudaMemcpy(y.data(), device_y, COUNT * sizeof(float), cudaMemcpyDeviceToHost));
    check(cudaFree(device_x));
    check(cudaFree(device_y));

    // Whole numbers this small are exact in a float.
    for (int i = 0; i < COUNT; i++) {
        if (y[i] != LAUNCHES * 2.0f * x[i] + 1.0f) {
            std::printf("wrong at %d\n", i);
            return 1;
        }
    }
    std::printf("correct\n");
    return 0;
}
