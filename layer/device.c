// The program sees one platform with one device: the first that is installed, described as AMD's
// driver describes the card. What the card has no say in, such as the API's version, stays.
#include "layer/layer.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PLATFORMS = 16,
    AMD_VENDOR_ID = 0x1002,
    CONSTANT_BUFFER_BYTES = 64 << 10,
    DEVICE_TOPOLOGY_AMD = 0x4037, // which Khronos's headers lack
    TOPOLOGY_BYTES = 24,
    TEXT_BYTES = 8192,
};

static const char VENDOR[] = "Advanced Micro Devices, Inc.";

// Programs refuse a build of AMD's driver that is too old, and key their caches of binaries by
// this.
static const char DRIVER[] = "3602.0 (kanalyze " KANALYZE_VERSION ")";

// Those of the installed device that the card has too.
static const char *const SHARED_EXTENSIONS[] = {"cl_khr_byte_addressable_store",
                                                "cl_khr_global_int32_base_atomics",
                                                "cl_khr_global_int32_extended_atomics",
                                                "cl_khr_local_int32_base_atomics",
                                                "cl_khr_local_int32_extended_atomics",
                                                "cl_khr_3d_image_writes",
                                                "cl_khr_int64_base_atomics",
                                                "cl_khr_int64_extended_atomics"};

static cl_platform_id host_platform(cl_device_id *device) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    layer.next->clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
        if (layer.next->clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, device, NULL) ==
            CL_SUCCESS)
            return platforms[i];
    layer_note((LayerNote){NOTE_TROUBLE, .trouble = TROUBLE_NO_DEVICE});
    return NULL;
}

static cl_int get_platform_ids(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    if ((platforms && !room) || (!platforms && !count))
        return CL_INVALID_VALUE;
    cl_device_id device;
    cl_platform_id platform = host_platform(&device);
    if (platforms)
        *platforms = platform;
    if (count)
        *count = platform != NULL;
    return platform ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

static cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                             cl_device_id *devices, cl_uint *count) {
    (void)platform;
    if ((devices && !room) || (!devices && !count))
        return CL_INVALID_VALUE;
    cl_device_id device;
    bool found = type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT) && host_platform(&device);
    if (devices && found)
        *devices = device;
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_context
create_context_from_type(const cl_context_properties *properties, cl_device_type type,
                         void (*notify)(const char *, const void *, size_t, void *), void *data,
                         cl_int *error) {
    cl_device_id device;
    cl_int status = get_device_ids(NULL, type, 1, &device, NULL);
    return status ? fail_with(status, error)
                  : layer.next->clCreateContext(properties, 1, &device, notify, data, error);
}

// "OpenCL 3.0 AMD-APP (…)" for the installed "OpenCL 3.0 …", and likewise for "OpenCL C 1.2 …".
static cl_int give_version(InfoRequest request, const char *installed) {
    char text[TEXT_BYTES];
    size_t length = strcspn(installed, "0123456789");
    length += strspn(installed + length, "0123456789.");
    snprintf(text, sizeof text, "%.*s AMD-APP (%s)", (int)length, installed, DRIVER);
    return give_text(request, text);
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t room,
                                void *value, size_t *size) {
    InfoRequest request = {room, value, size};
    char installed[TEXT_BYTES] = "";
    switch (name) {
    case CL_PLATFORM_NAME:
        return give_text(request, "AMD Accelerated Parallel Processing");
    case CL_PLATFORM_VENDOR:
        return give_text(request, VENDOR);
    case CL_PLATFORM_VERSION:
        layer.next->clGetPlatformInfo(platform, name, sizeof installed, installed, NULL);
        return give_version(request, installed);
    default:
        return layer.next->clGetPlatformInfo(platform, name, room, value, size);
    }
}

static void list_extensions(cl_device_id device, char list[TEXT_BYTES]) {
    char installed[TEXT_BYTES] = "";
    layer.next->clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof installed, installed, NULL);
    int length = snprintf(list, TEXT_BYTES,
                          "cl_amd_device_attribute_query cl_amd_media_ops cl_amd_media_ops2 "
                          "cl_amd_popcnt%s%s",
                          layer.card.has_doubles ? " cl_khr_fp64 cl_amd_fp64" : "",
                          layer.card.has_halves ? " cl_khr_fp16" : "");
    for (size_t i = 0; i < sizeof SHARED_EXTENSIONS / sizeof *SHARED_EXTENSIONS; i++)
        if (strstr(installed, SHARED_EXTENSIONS[i]) &&
            (!layer.card.is_vliw || !strstr(SHARED_EXTENSIONS[i], "int64")))
            length += snprintf(list + length, TEXT_BYTES - length, " %s", SHARED_EXTENSIONS[i]);
}

static cl_int give_extensions(InfoRequest request, cl_device_id device, bool with_versions) {
    char list[TEXT_BYTES], *rest = list;
    list_extensions(device, list);
    if (!with_versions)
        return give_text(request, list);
    cl_name_version versions[TEXT_BYTES / sizeof(cl_name_version)] = {0};
    size_t count = 0;
    for (const char *name; (name = strsep(&rest, " ")); count++) {
        versions[count].version = CL_MAKE_VERSION(1, 0, 0);
        snprintf(versions[count].name, sizeof versions[count].name, "%s", name);
    }
    return give_info(request, versions, count * sizeof *versions);
}

// The card's limit, unless the installed device's is lower still.
static cl_ulong lesser_limit(cl_device_id device, cl_device_info name, cl_ulong own) {
    cl_ulong installed = own;
    layer.next->clGetDeviceInfo(device, name, sizeof installed, &installed, NULL);
    return installed < own ? installed : own;
}

static cl_device_fp_config arithmetic(bool is_present) {
    return is_present ? CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
                            CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA
                      : 0;
}

// The answers that are a cl_uint. False if the query is none of them.
static bool find_count(cl_device_info name, cl_uint *count) {
    const CardFacts *card = &layer.card;
    const int floats = card->is_vliw ? 4 : 1;
    const struct {
        cl_device_info name;
        int count;
    } counts[] = {
        {CL_DEVICE_VENDOR_ID, AMD_VENDOR_ID},
        {CL_DEVICE_MAX_COMPUTE_UNITS, card->compute_units},
        {CL_DEVICE_MAX_CLOCK_FREQUENCY, card->core_mhz},
        {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, card->cache_line_bytes},
        {CL_DEVICE_LOCAL_MEM_TYPE, CL_LOCAL},
        {CL_DEVICE_HOST_UNIFIED_MEMORY, card->shares_host_memory},
        {CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 0},
        {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, 4 * floats},
        {CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, 4 * floats},
        {CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, 2 * floats},
        {CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, 2 * floats},
        {CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, floats},
        {CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, floats},
        {CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, floats},
        {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, floats},
        {CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, 1 + card->is_vliw},
        {CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, 1 + card->is_vliw},
        {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, card->has_doubles * (1 + card->is_vliw)},
        {CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, card->has_doubles * (1 + card->is_vliw)},
        {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, card->has_halves},
        {CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, card->has_halves},
        {CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD, card->simds},
        {CL_DEVICE_SIMD_WIDTH_AMD, card->simd_lanes},
        {CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD, card->instruction_width},
        {CL_DEVICE_WAVEFRONT_WIDTH_AMD, card->wave_size},
        {CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD, card->memory_channels},
        {CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD, card->unit_lds_bytes},
        {CL_DEVICE_LOCAL_MEM_BANKS_AMD, card->lds_banks},
        {CL_DEVICE_GFXIP_MAJOR_AMD, card->gfx_major},
        {CL_DEVICE_GFXIP_MINOR_AMD, card->gfx_minor},
    };
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        *count = (cl_uint)counts[i].count;
        if (counts[i].name == name)
            return true;
    }
    return false;
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void *value,
                              size_t *size) {
    InfoRequest request = {room, value, size};
    const CardFacts *card = &layer.card;
    size_t group = (size_t)card->max_group_size;
    char installed[TEXT_BYTES];
    cl_uint count;
    if (find_count(name, &count))
        return GIVE(request, cl_uint, count);
    switch (name) {
    case CL_DEVICE_TYPE:
        return GIVE(request, cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_NAME:
        return give_text(request, card->name);
    case CL_DEVICE_BOARD_NAME_AMD:
        return give_text(request, card->board);
    case CL_DEVICE_VENDOR:
        return give_text(request, VENDOR);
    case CL_DRIVER_VERSION:
        return give_text(request, DRIVER);
    case CL_DEVICE_VERSION:
    case CL_DEVICE_OPENCL_C_VERSION:
        *installed = '\0';
        layer.next->clGetDeviceInfo(device, name, sizeof installed, installed, NULL);
        return give_version(request, installed);
    case CL_DEVICE_EXTENSIONS:
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return give_extensions(request, device, name != CL_DEVICE_EXTENSIONS);
    case CL_DEVICE_IL_VERSION:
    case CL_DEVICE_BUILT_IN_KERNELS:
        return give_text(request, "");
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return GIVE(request, size_t, group);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return give_info(request, (size_t[]){group, group, group}, 3 * sizeof group);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return GIVE(request, size_t, (size_t)card->wave_size);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return GIVE(request, cl_ulong, card->memory_bytes);
    case CL_DEVICE_GLOBAL_FREE_MEMORY_AMD:
        return give_info(request,
                         (size_t[]){card->memory_bytes >> 10, card->largest_buffer_bytes >> 10},
                         2 * sizeof(size_t));
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return GIVE(request, cl_ulong, lesser_limit(device, name, card->largest_buffer_bytes));
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
        return GIVE(request, cl_ulong, CONSTANT_BUFFER_BYTES);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        return GIVE(request, cl_ulong, (cl_ulong)card->cache_bytes);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return GIVE(request, cl_ulong, (cl_ulong)card->lds_bytes);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
        return GIVE(request, cl_device_fp_config, arithmetic(card->has_doubles));
    case CL_DEVICE_HALF_FP_CONFIG:
        return GIVE(request, cl_device_fp_config, arithmetic(card->has_halves));
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
        return GIVE(request, size_t, 1);
    case CL_DEVICE_PROFILING_TIMER_OFFSET_AMD:
        return GIVE(request, cl_ulong, 0);
    case DEVICE_TOPOLOGY_AMD:
        return give_info(request, (char[TOPOLOGY_BYTES]){0}, TOPOLOGY_BYTES);
    case CL_DEVICE_IMAGE_SUPPORT:
        if (!card->has_images)
            return GIVE(request, cl_bool, CL_FALSE);
        break;
    default:
        break;
    }
    return layer.next->clGetDeviceInfo(device, name, room, value, size);
}

void hook_device(cl_icd_dispatch *table) {
    table->clGetPlatformIDs = get_platform_ids;
    table->clGetPlatformInfo = get_platform_info;
    table->clGetDeviceIDs = get_device_ids;
    table->clGetDeviceInfo = get_device_info;
    table->clCreateContextFromType = create_context_from_type;
}
