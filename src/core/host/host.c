#define _GNU_SOURCE /* NOLINT: for sched_getaffinity() */
#include "host/host.h"

#include <string.h>

const char *host_system_name(void)
{
#if defined(__ANDROID__)
    return "android";
#elif defined(__linux__)
    return "linux";
#elif defined(_WIN32)
    return "windows";
#elif defined(__APPLE__)
    return "macos";
#else
    return "other";
#endif
}

/* `entry` is NAME=VALUE. */
static void add_variable(const char *entry, const char ***end, struct arena *arena)
{
    const size_t length = strcspn(entry, "=");
    if (entry[length] && entry[length + 1])
        *(*end)++ = arena_prefix(arena, entry, length);
}

#ifdef _WIN32

#include <windows.h>

static void free_variables(void *block)
{
    FreeEnvironmentStringsA(block);
}

const char *const *host_variable_names(struct arena *arena)
{
    char *block = GetEnvironmentStrings();
    arena_adopt(arena, block, free_variables);
    size_t count = 0;
    for (const char *entry = block; entry && *entry; entry += strlen(entry) + 1)
        count++;
    const char **names = arena_alloc(arena, count + 1, sizeof *names), **end = names;
    for (const char *entry = block; entry && *entry; entry += strlen(entry) + 1)
        add_variable(entry, &end, arena);
    return names;
}

double host_clock_ns(void)
{
    LARGE_INTEGER ticks, ticks_per_second;
    QueryPerformanceFrequency(&ticks_per_second);
    QueryPerformanceCounter(&ticks);
    return (double)ticks.QuadPart * (1e9 / (double)ticks_per_second.QuadPart);
}

static double file_time_ns(FILETIME time)
{
    return 100 * (double)((ULONGLONG)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

double host_cpu_ns(void)
{
    FILETIME created, ended, kernel, user;
    if (!GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user))
        return 0;
    return file_time_ns(kernel) + file_time_ns(user);
}

void host_sleep_ms(unsigned ms)
{
    Sleep(ms);
}

unsigned host_cores(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return MAXIMUM(system.dwNumberOfProcessors, 1);
}

bool host_overloaded(void)
{
    return false;
}

bool host_is_wine(void)
{
    return GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != NULL;
}

/* GetVersionEx() gives no version later than the program's manifest names. */
const char *host_system_version(struct arena *arena)
{
    typedef LONG WINAPI version_function(OSVERSIONINFOW *);
    const FARPROC found = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlGetVersion");
    version_function *get_version = (version_function *)(void (*)(void))found;
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    if (!get_version || get_version(&version) != 0)
        return NULL;
    return arena_format(arena, "%lu.%lu.%lu", version.dwMajorVersion, version.dwMinorVersion,
                        version.dwBuildNumber);
}

#else

#include <errno.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sched.h>
#endif

#ifdef __APPLE__ /* On macOS, a shared library cannot refer to `environ` directly. */
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

const char *const *host_variable_names(struct arena *arena)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    const char **names = arena_alloc(arena, count + 1, sizeof *names), **end = names;
    for (size_t i = 0; i < count; i++)
        add_variable(environ[i], &end, arena);
    return names;
}

static double read_clock_ns(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

double host_clock_ns(void)
{
    return read_clock_ns(CLOCK_MONOTONIC);
}

double host_cpu_ns(void)
{
#ifdef __wasi__
    return host_clock_ns();
#else
    return read_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
#endif
}

void host_sleep_ms(unsigned ms)
{
    struct timespec left = {.tv_sec = (time_t)(ms / 1000), .tv_nsec = (long)(ms % 1000) * 1000000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

unsigned host_cores(void)
{
#ifdef __linux__
    /* A quota of processor time is not counted, since threads still run at once under it. */
    cpu_set_t allowed[16];
    return sched_getaffinity(0, sizeof allowed, allowed) == 0
               ? (unsigned)CPU_COUNT_S(sizeof allowed, allowed)
               : 1;
#else
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)MAXIMUM(online, 1);
#endif
}

bool host_overloaded(void)
{
#if defined(__wasi__) || (defined(__ANDROID__) && __ANDROID_API__ < 29)
    return false;
#else
    double load;
    return getloadavg(&load, 1) == 1 && load > 2 * host_cores();
#endif
}

bool host_is_wine(void)
{
    return false;
}

const char *host_system_version(struct arena *arena)
{
    struct utsname system;
    if (uname(&system) < 0)
        return NULL;
    /* What follows the numbers is the builder's own text, and may name a machine. */
    return arena_prefix(arena, system.release, strspn(system.release, "0123456789."));
}

#endif
