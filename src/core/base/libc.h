/* The two things that the core needs and every C library has, but under different names. */
#pragma once

#include <stdint.h>
#include <time.h>

/* A number that no other process will be given, unlike those of random.h. */
uint32_t libc_entropy(void);

struct tm libc_utc(time_t time);
