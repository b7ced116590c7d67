/* Small macros, and compiler attributes under portable names. */
#pragma once

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__GNUC__) || defined(__clang__)
#define MUST_CHECK __attribute__((warn_unused_result))
#define NEVER_NULL __attribute__((returns_nonnull))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define THREAD_LOCAL _Thread_local
#else
#define MUST_CHECK
#define NEVER_NULL
#define PRINTF_LIKE(string, first)
#define THREAD_LOCAL __declspec(thread)
#endif

/* These evaluate an argument twice. */
#define MINIMUM(a, b) ((a) < (b) ? (a) : (b))
#define MAXIMUM(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MINIMUM(MAXIMUM(value, low), high)
