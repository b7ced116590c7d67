/* Turning wgpu's errors into a back end's trouble. */
#include "gpu/webgpu/device.h"

#include <ctype.h>
#include <stdio.h>

/* The device's own callbacks cannot say whose call failed, and error scopes are not per thread. */
static THREAD_LOCAL struct complaint *listener;

void webgpu_listen(struct complaint *complaint)
{
    complaint->made = false;
    listener = complaint;
}

const struct gpu_trouble *webgpu_heard(struct complaint *complaint)
{
    listener = NULL;
    return complaint->made ? &complaint->trouble : NULL;
}

void webgpu_complain(struct complaint *complaint, enum gpu_trouble_kind kind, const char *what,
                     WGPUStringView message)
{
    if (!complaint ||
        (complaint->made && (kind != GPU_LOST || complaint->trouble.kind == GPU_LOST)))
        return;
    complaint->made = true;
    complaint->trouble.kind = kind;
    char *reason = complaint->trouble.reason;
    size_t length = (size_t)snprintf(reason, GPU_REASON_BYTES, "%s: ", what);
    /* wgpu's messages are indented lines, and a reason is one line. */
    for (size_t i = 0; message.data && i < message.length && message.data[i]; i++) {
        const bool space = isspace((unsigned char)message.data[i]);
        if (length + 1 < GPU_REASON_BYTES && !(space && reason[length - 1] == ' '))
            reason[length++] = (char)(space ? ' ' : message.data[i]);
    }
    while (reason[length - 1] == ' ' || reason[length - 1] == ':')
        length--;
    reason[length] = '\0';
}

static void on_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message,
                     void *unused, void *also_unused)
{
    (void)device, (void)unused, (void)also_unused;
    webgpu_complain(listener, GPU_REFUSED,
                    type == WGPUErrorType_OutOfMemory ? "a lack of memory in wgpu"
                                                      : "an error in wgpu",
                    message);
}

static void on_lost(const WGPUDevice *device, WGPUDeviceLostReason reason, WGPUStringView message,
                    void *lost, void *unused)
{
    (void)device, (void)reason, (void)unused;
    atomic_store((atomic_bool *)lost, true);
    webgpu_complain(listener, GPU_LOST, "the device was lost", message);
}

void webgpu_set_callbacks(WGPUDeviceDescriptor *descriptor, struct device *device)
{
    descriptor->deviceLostCallbackInfo.userdata1 = &device->lost;
    descriptor->deviceLostCallbackInfo.mode = WGPUCallbackMode_AllowSpontaneous;
    descriptor->deviceLostCallbackInfo.callback = on_lost;
    descriptor->uncapturedErrorCallbackInfo.callback = on_error;
}
