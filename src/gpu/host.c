/* The host's clocks and cores, which time every adapter and run the CPU ones. */
#include "gpu/device.h"

double gpu_host_clock_ns(void)
{
    return (double)uv_hrtime();
}

void gpu_host_sleep(double ns)
{
    uv_sleep((unsigned)(ns / 1e6) + 1);
}

double host_cpu_ns(void)
{
    uv_rusage_t usage = {0};
    uv_getrusage(&usage);
    return 1e9 * (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e3 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

unsigned gpu_host_cores(void)
{
    return uv_available_parallelism();
}

bool gpu_host_overloaded(void)
{
    double load[3];
    uv_loadavg(load);
    return load[0] > 2 * gpu_host_cores();
}
