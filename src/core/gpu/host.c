/* The host's clocks and cores, which time every adapter and run the CPU ones. */
#include "gpu/device.h"
#include "system/process.h"

double gpu_host_clock_ns(void)
{
    return (double)uv_hrtime();
}

void gpu_host_sleep(double ns)
{
    uv_sleep((unsigned)(ns / 1e6) + 1);
}

unsigned gpu_host_cores(void)
{
    return process_cores();
}

bool gpu_host_overloaded(void)
{
    double load[3];
    uv_loadavg(load);
    return load[0] > 2 * gpu_host_cores();
}
