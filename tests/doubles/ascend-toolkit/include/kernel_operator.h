#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define __global__
#define __aicore__
#define __gm__
#define GM_ADDR uint8_t *
#define KERNEL_TASK_TYPE_DEFAULT(type)

namespace AscendC
{
static uint32_t block_index;

inline uint32_t GetBlockIdx()
{
    return block_index;
}

template <typename T> struct LocalTensor {
    T *data;
};

template <typename T> struct GlobalTensor : LocalTensor<T> {
    void SetGlobalBuffer(T *start, uint64_t)
    {
        this->data = start;
    }
    GlobalTensor operator[](uint64_t offset) const
    {
        GlobalTensor part;
        part.data = this->data + offset;
        return part;
    }
};

enum class TPosition { VECIN, VECOUT };

template <TPosition, int> struct TQue {
    alignas(8) char buffer[1 << 16];
    template <typename T> LocalTensor<T> AllocTensor()
    {
        return {reinterpret_cast<T *>(buffer)};
    }
    template <typename T> LocalTensor<T> DeQue()
    {
        return AllocTensor<T>();
    }
    template <typename T> void EnQue(LocalTensor<T>)
    {
    }
    template <typename T> void FreeTensor(LocalTensor<T>)
    {
    }
};

struct TPipe {
    template <typename Queue> void InitBuffer(Queue &, int, uint32_t)
    {
    }
};

template <typename T> void DataCopy(const LocalTensor<T> &to, const LocalTensor<T> &from, uint32_t count)
{
    memcpy(to.data, from.data, count * sizeof(T));
}

template <typename T> void Add(LocalTensor<T> sum, LocalTensor<T> left, LocalTensor<T> right, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        sum.data[i] = left.data[i] + right.data[i];
}
} // namespace AscendC

/* What the stand-in compiler turns `kernel<<<blocks, l2, stream>>>` into. */
template <typename Kernel> auto standin_launch(const char *name, Kernel kernel, uint32_t block_count, void *, void *)
{
    const char *path = getenv("DOUBLE_LAUNCH_FILE");
    if (FILE *launches = path ? fopen(path, "a") : nullptr) {
        fprintf(launches, "%s 16.5 vector\n", name);
        fclose(launches);
    }
    return [=](auto... arguments) {
        for (AscendC::block_index = 0; AscendC::block_index < block_count; AscendC::block_index++)
            kernel(arguments...);
    };
}
