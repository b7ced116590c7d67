/* Turning wgpu's errors into a back end's trouble. */
#include "gpu/webgpu/device.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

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

void webgpu_complain_of_loss(const struct device *device, struct complaint *complaint)
{
    if (atomic_load(&device->given_up))
        webgpu_complain(complaint, GPU_ABANDONED,
                        "wgpu gave up the device, since memory ran out or a kernel did not compile",
                        webgpu_text(NULL));
    else
        webgpu_complain(complaint, GPU_LOST, "the device was lost", webgpu_text(NULL));
}

static void note_loss(struct device *device)
{
    const bool compiling = listener && listener != &device->complaint;
    if (compiling)
        atomic_store(&device->given_up, true);
    atomic_store(&device->lost, true);
    webgpu_complain_of_loss(device, listener);
}

static bool mentions(WGPUStringView message, const char *words)
{
    const size_t length = strlen(words);
    for (size_t i = 0; message.data && i + length <= message.length && message.data[i]; i++)
        if (strncmp(message.data + i, words, length) == 0)
            return true;
    return false;
}

/* wgpu-native calls nearly every error a validation error, so the text has to tell them apart.
 * Probes may hold a refusal against the adapter, so only an error of its compiler is one. */
static void on_error(const WGPUDevice *handle, WGPUErrorType type, WGPUStringView message,
                     void *context, void *unused)
{
    (void)handle, (void)unused;
    struct device *device = context;
    if (type == WGPUErrorType_OutOfMemory || mentions(message, "Not enough memory"))
        atomic_store(&device->given_up, true);
    if (mentions(message, "device is lost"))
        note_loss(device);
    else
        webgpu_complain(listener, mentions(message, "Internal error") ? GPU_REFUSED : GPU_INVALID,
                        "an error in wgpu", message);
}

static void on_lost(const WGPUDevice *handle, WGPUDeviceLostReason reason, WGPUStringView message,
                    void *device, void *unused)
{
    (void)handle, (void)reason, (void)message, (void)unused;
    note_loss(device);
}

void webgpu_set_callbacks(WGPUDeviceDescriptor *descriptor, struct device *device)
{
    descriptor->deviceLostCallbackInfo.mode = WGPUCallbackMode_AllowSpontaneous;
    descriptor->deviceLostCallbackInfo.callback = on_lost;
    descriptor->deviceLostCallbackInfo.userdata1 = device;
    descriptor->uncapturedErrorCallbackInfo.callback = on_error;
    descriptor->uncapturedErrorCallbackInfo.userdata1 = device;
}
