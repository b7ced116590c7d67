/* Two functions that every C library has, but under different names. */
#pragma once

#include <stdint.h>
#include <time.h>

/* A random number from the system. Unlike those of random.h, it cannot be repeated from a seed. */
uint32_t libc_entropy(void);

struct tm libc_utc(time_t time);
