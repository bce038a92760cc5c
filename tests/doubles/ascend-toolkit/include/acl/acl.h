#pragma once

#include <stdlib.h>
#include <string.h>

using aclError = int;
using aclrtStream = void *;
enum { ACL_SUCCESS, ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_DEVICE_TO_HOST };

#define DOES_NOTHING(name)                                                                                             \
    template <typename... Arguments> aclError name(Arguments...)                                                       \
    {                                                                                                                  \
        return ACL_SUCCESS;                                                                                            \
    }
DOES_NOTHING(aclInit)
DOES_NOTHING(aclFinalize)
DOES_NOTHING(aclrtSetDevice)
DOES_NOTHING(aclrtResetDevice)
DOES_NOTHING(aclrtCreateStream)
DOES_NOTHING(aclrtDestroyStream)
DOES_NOTHING(aclrtSynchronizeStream)

inline aclError aclrtMalloc(void **out, size_t size, int)
{
    return !(*out = malloc(size));
}

inline aclError aclrtFree(void *block)
{
    free(block);
    return ACL_SUCCESS;
}

inline aclError aclrtMemcpy(void *to, size_t, const void *from, size_t size, int)
{
    memcpy(to, from, size);
    return ACL_SUCCESS;
}
