/* libgputraits for an adapter of wgpu-native 27. The answers cover WGSL as wgpu compiles it. */
#ifndef GPUTRAITS_WEBGPU_H
#define GPUTRAITS_WEBGPU_H

#include "gputraits.h"

#ifdef __cplusplus
extern "C" {
#endif

struct WGPUAdapterImpl; /* A WGPUAdapter points to one. */

/* A handle for gputraits_ask(), which the caller ends with gputraits_close() before it releases the
 * adapter. Opening creates no device and touches no file. Any thread may call it.
 *
 * The library calls wgpu-native only through what `find` gives for `library` and the name of a
 * function. If you loaded it, pass dlsym and its handle. If you linked it, include <wgpu.h> before
 * this file, and pass gputraits_find_linked_wgpu and null. `options` may be null.
 *
 * wgpu-native ends the program if it finds the device lost while it submits work or waits for it.
 * The next launch then leaves out the probe that was running.
 *
 * The result needs no check. If something is wrong, each answer is unknown and says why. */
GPUTRAITS_API struct gputraits *
gputraits_open_webgpu(void *(*find)(void *library, const char *name), void *library,
                      struct WGPUAdapterImpl *adapter, const struct gputraits_options *options);

#ifdef __cplusplus
}
#endif

#ifdef WGPU_H_

#include <string.h>

static inline void *gputraits_find_linked_wgpu(void *unused, const char *name)
{
    void (*function)(void) = NULL;
#define GPUTRAITS_OFFER(offered)                                                                   \
    if (strcmp(name, "wgpu" #offered) == 0)                                                        \
    function = (void (*)(void))wgpu##offered
    GPUTRAITS_OFFER(AdapterGetInfo);
    GPUTRAITS_OFFER(AdapterGetLimits);
    GPUTRAITS_OFFER(AdapterHasFeature);
    GPUTRAITS_OFFER(AdapterInfoFreeMembers);
    GPUTRAITS_OFFER(AdapterRelease);
    GPUTRAITS_OFFER(AdapterRequestDevice);
    GPUTRAITS_OFFER(BindGroupLayoutRelease);
    GPUTRAITS_OFFER(BindGroupRelease);
    GPUTRAITS_OFFER(BufferGetConstMappedRange);
    GPUTRAITS_OFFER(BufferMapAsync);
    GPUTRAITS_OFFER(BufferRelease);
    GPUTRAITS_OFFER(BufferUnmap);
    GPUTRAITS_OFFER(CommandBufferRelease);
    GPUTRAITS_OFFER(CommandEncoderBeginComputePass);
    GPUTRAITS_OFFER(CommandEncoderClearBuffer);
    GPUTRAITS_OFFER(CommandEncoderCopyBufferToBuffer);
    GPUTRAITS_OFFER(CommandEncoderFinish);
    GPUTRAITS_OFFER(CommandEncoderRelease);
    GPUTRAITS_OFFER(CommandEncoderResolveQuerySet);
    GPUTRAITS_OFFER(ComputePassEncoderDispatchWorkgroups);
    GPUTRAITS_OFFER(ComputePassEncoderDispatchWorkgroupsIndirect);
    GPUTRAITS_OFFER(ComputePassEncoderEnd);
    GPUTRAITS_OFFER(ComputePassEncoderRelease);
    GPUTRAITS_OFFER(ComputePassEncoderSetBindGroup);
    GPUTRAITS_OFFER(ComputePassEncoderSetPipeline);
    GPUTRAITS_OFFER(ComputePipelineGetBindGroupLayout);
    GPUTRAITS_OFFER(ComputePipelineRelease);
    GPUTRAITS_OFFER(CreateInstance);
    GPUTRAITS_OFFER(DeviceCreateBindGroup);
    GPUTRAITS_OFFER(DeviceCreateBuffer);
    GPUTRAITS_OFFER(DeviceCreateCommandEncoder);
    GPUTRAITS_OFFER(DeviceCreateComputePipeline);
    GPUTRAITS_OFFER(DeviceCreateQuerySet);
    GPUTRAITS_OFFER(DeviceCreateShaderModule);
    GPUTRAITS_OFFER(DeviceGetQueue);
    GPUTRAITS_OFFER(DevicePoll);
    GPUTRAITS_OFFER(DeviceRelease);
    GPUTRAITS_OFFER(GetVersion);
    GPUTRAITS_OFFER(InstanceEnumerateAdapters);
    GPUTRAITS_OFFER(InstanceRelease);
    GPUTRAITS_OFFER(QuerySetRelease);
    GPUTRAITS_OFFER(QueueGetTimestampPeriod);
    GPUTRAITS_OFFER(QueueRelease);
    GPUTRAITS_OFFER(QueueSubmit);
    GPUTRAITS_OFFER(QueueWriteBuffer);
    GPUTRAITS_OFFER(ShaderModuleRelease);
#undef GPUTRAITS_OFFER
    void *found;
    memcpy(&found, &function, sizeof found);
    (void)unused;
    return found;
}

#endif

#endif
