#define _CRT_RAND_S /* NOLINT: for rand_s() */
#include "base/libc.h"

#include <assert.h>
#include <stdlib.h>
#if defined(__linux__) && !defined(__ANDROID__)
#include <sys/random.h>
#endif

uint32_t libc_entropy(void)
{
    unsigned value = 0;
#if defined(_WIN32)
    const int status = rand_s(&value);
#elif defined(__linux__) && !defined(__ANDROID__)
    const int status = getentropy(&value, sizeof value);
#else
    const int status = 0;
    value = arc4random();
#endif
    assert(status == 0);
    (void)status;
    return value;
}

struct tm libc_utc(time_t time)
{
    struct tm parts = {0};
#ifdef _WIN32
    gmtime_s(&parts, &time);
#else
    gmtime_r(&time, &parts);
#endif
    return parts;
}
