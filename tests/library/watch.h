/* Watches the library's calls of Vulkan, by being the vkGetInstanceProcAddr that it is given. */
#pragma once

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

struct watched {
    unsigned devices, devices_left, kernels, submissions;
    double opening_ms, longest_submission_ms;
    long open_kib;     /* the process's peak memory once the first device was made */
    double device_mib; /* the most device memory that was allocated at once */
};

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL watch_get_proc_addr(VkInstance instance, const char *name);

struct watched watch_read(void);

/* From then on, each compilation and submission is a line on standard error. */
void watch_trace(void);

/* Has it given to atexit() when the first device is made, as a driver's destructors are. */
void watch_at_exit(void (*handler)(void));

double watch_clock_ms(void);
long watch_peak_kib(void);
