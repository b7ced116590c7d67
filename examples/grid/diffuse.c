/* diffuse KERNEL.spv [SPIN_CAP]
 *
 * Runs diffuse.comp on the first Vulkan adapter, and checks the result against the CPU's. The steps
 * that the grid barrier asks of a host are numbered. The rest is what any Vulkan program does.
 *
 *     glslangValidator --target-env vulkan1.1 -IPREFIX/include diffuse.comp -o diffuse.spv
 *     cc diffuse.c -o diffuse -IPREFIX/include -lvulkan
 */
#include <gputraits/state.h>

#include <vulkan/vulkan.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS = 1 << 16, STEPS = 20, MOST_FAMILIES = 16, MOST_CODE_WORDS = 1 << 16 };
enum { STATE, HEAT, BUFFER_COUNT }; /* the kernel's bindings */

/* More than an adapter runs at once. The surplus returns straight away. */
enum { WORKGROUPS = 8192 };

struct push {
    uint32_t cells, steps, spin_cap;
};

struct buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    uint32_t *words;
};

static VkInstance instance;
static VkPhysicalDevice adapter;
static VkDevice device;
static uint32_t queue_family;
static struct buffer buffers[BUFFER_COUNT];
static VkDescriptorSetLayout set_layout;
static VkPipelineLayout layout;
static VkPipeline pipeline;
static VkDescriptorPool descriptors;
static VkCommandPool command_pool;

static void require(int condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "diffuse: %s failed\n", what);
        exit(2);
    }
}

#define CALL(function, ...) require(function(__VA_ARGS__) >= VK_SUCCESS, #function)

static void open_device(void)
{
    const VkInstanceCreateInfo instance_info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .apiVersion = VK_API_VERSION_1_2}};
    CALL(vkCreateInstance, &instance_info, NULL, &instance);
    uint32_t count = 1;
    CALL(vkEnumeratePhysicalDevices, instance, &count, &adapter);
    require(count > 0, "finding an adapter");

    VkQueueFamilyProperties families[MOST_FAMILIES];
    count = MOST_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(adapter, &count, families);
    while (queue_family < count && !(families[queue_family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        queue_family++;
    require(queue_family < count, "finding a queue that can compute");

    /* Only a kernel that is compiled with -DGT_MEMORY_MODEL needs these features. Enabled without
     * its device scope, the memory model would forbid that scope to every kernel. */
    VkPhysicalDeviceVulkanMemoryModelFeatures model = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES};
    vkGetPhysicalDeviceFeatures2(
        adapter, &(VkPhysicalDeviceFeatures2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                              .pNext = &model});
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = model.vulkanMemoryModelDeviceScope ? &model : NULL,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue};
    CALL(vkCreateDevice, adapter, &info, NULL, &device);
}

/* Memory that the host can map keeps the example short. The adapter's own is faster on a discrete
 * GPU, so it is taken where it can be mapped too. */
static uint32_t choose_memory(uint32_t allowed)
{
    const VkMemoryPropertyFlags mappable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(adapter, &memory);
    uint32_t chosen = UINT32_MAX;
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++) {
        const VkMemoryPropertyFlags flags = memory.memoryTypes[i].propertyFlags;
        if (!(allowed >> i & 1) || (flags & mappable) != mappable)
            continue;
        if (flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)
            return i;
        chosen = chosen < i ? chosen : i;
    }
    return chosen;
}

static struct buffer create_buffer(size_t words)
{
    struct buffer buffer;
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = words * sizeof(uint32_t),
                                     .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    CALL(vkCreateBuffer, device, &info, NULL, &buffer.handle);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
    const VkMemoryAllocateInfo memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                         .allocationSize = needs.size,
                                         .memoryTypeIndex = choose_memory(needs.memoryTypeBits)};
    CALL(vkAllocateMemory, device, &memory, NULL, &buffer.memory);
    CALL(vkBindBufferMemory, device, buffer.handle, buffer.memory, 0);
    void *mapped;
    CALL(vkMapMemory, device, buffer.memory, 0, VK_WHOLE_SIZE, 0, &mapped);
    buffer.words = mapped;
    return buffer;
}

static VkShaderModule load_kernel(const char *path)
{
    static uint32_t code[MOST_CODE_WORDS];
    FILE *file = fopen(path, "rb");
    require(file != NULL, "opening the kernel");
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = fread(code, 1, sizeof code, file),
                                           .pCode = code};
    fclose(file);
    require(code[0] == 0x07230203, "reading the kernel as SPIR-V");
    VkShaderModule module;
    CALL(vkCreateShaderModule, device, &info, NULL, &module);
    return module;
}

static void create_pipeline(const char *path)
{
    const VkDescriptorSetLayoutBinding bindings[] = {
        {STATE, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {HEAT, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
    };
    const VkDescriptorSetLayoutCreateInfo set_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = BUFFER_COUNT,
        .pBindings = bindings};
    CALL(vkCreateDescriptorSetLayout, device, &set_info, NULL, &set_layout);
    const VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(struct push)};
    const VkPipelineLayoutCreateInfo layout_info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &push};
    CALL(vkCreatePipelineLayout, device, &layout_info, NULL, &layout);
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = load_kernel(path),
                  .pName = "main"},
        .layout = layout};
    CALL(vkCreateComputePipelines, device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline);
    vkDestroyShaderModule(device, info.stage.module, NULL);
}

static VkDescriptorSet describe_buffers(void)
{
    const VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, BUFFER_COUNT}};
    CALL(vkCreateDescriptorPool, device, &pool, NULL, &descriptors);
    const VkDescriptorSetAllocateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorPool = descriptors,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = &set_layout};
    VkDescriptorSet set;
    CALL(vkAllocateDescriptorSets, device, &info, &set);
    for (uint32_t i = 0; i < BUFFER_COUNT; i++) {
        const VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = set,
            .dstBinding = i,
            .descriptorCount = 1,
            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            .pBufferInfo = &(VkDescriptorBufferInfo){buffers[i].handle, 0, VK_WHOLE_SIZE}};
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
    return set;
}

static void dispatch_and_wait(const struct push *push, uint32_t workgroups)
{
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = queue_family};
    CALL(vkCreateCommandPool, device, &pool, NULL, &command_pool);
    const VkCommandBufferAllocateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              .commandPool = command_pool,
                                              .commandBufferCount = 1};
    VkCommandBuffer commands;
    CALL(vkAllocateCommandBuffers, device, &info, &commands);
    CALL(vkBeginCommandBuffer, commands,
         &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
    VkDescriptorSet set = describe_buffers();
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof *push, push);
    vkCmdDispatch(commands, workgroups, 1, 1);
    const VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &to_host, 0, NULL, 0, NULL);
    CALL(vkEndCommandBuffer, commands);

    VkQueue queue;
    vkGetDeviceQueue(device, queue_family, 0, &queue);
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &commands};
    CALL(vkQueueSubmit, queue, 1, &submit, VK_NULL_HANDLE);
    CALL(vkQueueWaitIdle, queue);
}

static void close_device(void)
{
    vkDestroyCommandPool(device, command_pool, NULL);
    vkDestroyDescriptorPool(device, descriptors, NULL);
    vkDestroyPipeline(device, pipeline, NULL);
    vkDestroyPipelineLayout(device, layout, NULL);
    vkDestroyDescriptorSetLayout(device, set_layout, NULL);
    for (int i = 0; i < BUFFER_COUNT; i++) {
        vkDestroyBuffer(device, buffers[i].handle, NULL);
        vkFreeMemory(device, buffers[i].memory, NULL);
    }
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
}

/* A CPU driver's threads can be kept from their cores for long, and it has no watchdog. */
static uint32_t usual_spin_cap(void)
{
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(adapter, &properties);
    return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 << 27 : 1 << 16;
}

static void set_first_heat(uint32_t *heat)
{
    for (uint32_t i = 0; i < CELLS; i++)
        heat[i] = i * 2654435761U >> 4;
}

static unsigned count_wrong_cells(const uint32_t *result)
{
    static uint32_t heat[2][CELLS];
    set_first_heat(heat[0]);
    for (int step = 0; step < STEPS; step++) {
        const uint32_t *from = heat[step % 2];
        for (int i = 0; i < CELLS; i++)
            heat[1 - step % 2][i] =
                (from[(i + CELLS - 1) % CELLS] + 2 * from[i] + from[(i + 1) % CELLS]) / 4;
    }
    unsigned wrong = 0;
    for (int i = 0; i < CELLS; i++)
        wrong += result[i] != heat[STEPS % 2][i];
    return wrong;
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3) {
        fputs("usage: diffuse KERNEL.spv [SPIN_CAP]\n", stderr);
        return 2;
    }
    open_device();
    create_pipeline(argv[1]);
    buffers[HEAT] = create_buffer((size_t)2 * CELLS);
    set_first_heat(buffers[HEAT].words);
    const struct push push = {CELLS, STEPS,
                              argc == 3 ? (uint32_t)strtoul(argv[2], NULL, 10) : usual_spin_cap()};

    /* 1. Give the kernel a state buffer, and zero it before each dispatch. */
    buffers[STATE] = create_buffer(GT_STATE_WORDS);
    uint32_t *state = memset(buffers[STATE].words, 0, GT_STATE_WORDS * sizeof *state);

    /* 2. Launch at least as many workgroups as could run at once. */
    dispatch_and_wait(&push, WORKGROUPS);

    /* 3. Trust the results only if no wait gave up. A real program would otherwise do the work
     * again, with a dispatch for each step. */
    const uint32_t status = state[GT_STATUS];
    const unsigned wrong = count_wrong_cells(&buffers[HEAT].words[(size_t)STEPS % 2 * CELLS]);
    if (status)
        printf("A wait gave up with status %" PRIu32 ", so the results are void.\n", status);
    else
        printf("%" PRIu32 " workgroups took part, and %u cells differ from the CPU's.\n",
               state[GT_PARTICIPANTS], wrong);
    close_device();
    return status || wrong;
}
