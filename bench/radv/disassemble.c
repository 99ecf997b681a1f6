// Prints the machine code that the Vulkan driver makes of a compute shader.
// Usage: disassemble SHADER.spv [SET:BINDING:DESCRIPTOR_TYPE:COUNT...]
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { SETS = 4, MAX_BINDINGS = 64, MAX_WORDS = 1 << 20, MAX_TEXTS = 8, TEXT_BYTES = 1 << 24 };

static void check(VkResult result, const char *what) {
    if (result < 0) {
        (void)fprintf(stderr, "%s failed (%d)\n", what, result);
        exit(1);
    }
}

static VkDevice open_device(void) {
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstance instance;
    check(vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                                   .pApplicationInfo = &application},
                           NULL, &instance),
          "starting Vulkan");
    VkPhysicalDevice chip;
    uint32_t count = 1;
    check(vkEnumeratePhysicalDevices(instance, &count, &chip), "finding a device");
    const char *extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo settings = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue, .enabledExtensionCount = 1,
                                   .ppEnabledExtensionNames = &extension};
    VkDevice device;
    check(vkCreateDevice(chip, &settings, NULL, &device), "opening the device");
    return device;
}

static VkPipelineLayout create_layout(VkDevice device, char **resources) {
    VkDescriptorSetLayout sets[SETS];
    for (uint32_t set = 0; set < SETS; set++) {
        VkDescriptorSetLayoutBinding bindings[MAX_BINDINGS];
        VkDescriptorSetLayoutCreateInfo layout = {
            VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pBindings = bindings};
        for (char **resource = resources; *resource && layout.bindingCount < MAX_BINDINGS;
             resource++) {
            uint32_t fields[4];
            char *text = *resource;
            for (int i = 0; i < 4; i++)
                fields[i] = (uint32_t)strtoul(text + (i > 0), &text, 10);
            if (fields[0] == set)
                bindings[layout.bindingCount++] = (VkDescriptorSetLayoutBinding){
                    fields[1], fields[2], fields[3], VK_SHADER_STAGE_COMPUTE_BIT, NULL};
        }
        check(vkCreateDescriptorSetLayout(device, &layout, NULL, &sets[set]), "a set's layout");
    }
    VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
    VkPipelineLayoutCreateInfo settings = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = SETS, .pSetLayouts = sets,
        .pushConstantRangeCount = 1, .pPushConstantRanges = &constants};
    VkPipelineLayout layout;
    check(vkCreatePipelineLayout(device, &settings, NULL, &layout), "the pipeline's layout");
    return layout;
}

static VkShaderModule load_shader(VkDevice device, const char *path) {
    uint32_t *words = calloc(MAX_WORDS, sizeof *words);
    FILE *file = fopen(path, "rb");
    check(words && file ? VK_SUCCESS : VK_ERROR_UNKNOWN, "reading the shader");
    VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .pCode = words,
                                     .codeSize = sizeof *words *
                                                 fread(words, sizeof *words, MAX_WORDS, file)};
    VkShaderModule shader;
    check(vkCreateShaderModule(device, &code, NULL, &shader), "loading the shader");
    (void)fclose(file);
    free(words);
    return shader;
}

static void print_assembly(VkDevice device, VkPipeline pipeline) {
    VkPipelineExecutableInternalRepresentationKHR texts[MAX_TEXTS];
    for (int i = 0; i < MAX_TEXTS; i++)
        texts[i] = (VkPipelineExecutableInternalRepresentationKHR){
            VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR,
            .dataSize = TEXT_BYTES, .pData = calloc(TEXT_BYTES + 1, 1)};
    PFN_vkGetPipelineExecutableInternalRepresentationsKHR get_texts =
        (PFN_vkGetPipelineExecutableInternalRepresentationsKHR)vkGetDeviceProcAddr(
            device, "vkGetPipelineExecutableInternalRepresentationsKHR");
    uint32_t count = MAX_TEXTS;
    check(get_texts(device,
                    &(VkPipelineExecutableInfoKHR){VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                                   .pipeline = pipeline},
                    &count, texts),
          "asking for the code");
    for (uint32_t i = 0; i < MAX_TEXTS; i++) {
        if (i < count && strcmp(texts[i].name, "Assembly") == 0)
            (void)fputs(texts[i].pData, stdout);
        free(texts[i].pData);
    }
}

int main(int count, char **arguments) {
    if (count < 2)
        return 2;
    VkDevice device = open_device();
    VkComputePipelineCreateInfo settings = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = load_shader(device, arguments[1]),
                  .pName = "main"},
        .layout = create_layout(device, arguments + 2)};
    VkPipeline pipeline;
    check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &settings, NULL, &pipeline),
          "compiling");
    print_assembly(device, pipeline);
    return 0;
}
