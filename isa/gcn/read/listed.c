#include "isa/gcn/read/listed.h"

#include <string.h>

enum { MAX_FIGURE = 1 << 24 };

// Between spaces. A file gives its most exact figure last. On CDNA the VGPRs include the AGPRs.
static const char *const resource_keys[RESOURCE_COUNT] = {
    [RESOURCE_VGPRS] = " .amdhsa_next_free_vgpr NumVgprs TotalNumVgprs .vgpr_count vgpr_count "
                       "workitem_vgpr_count ",
    [RESOURCE_AGPRS] = "",
    [RESOURCE_SGPRS] = " .amdhsa_next_free_sgpr NumSgprs TotalNumSgprs .sgpr_count sgpr_count "
                       "wavefront_sgpr_count ",
    [RESOURCE_SCRATCH_BYTES] = " .amdhsa_private_segment_fixed_size ScratchSize "
                               ".private_segment_fixed_size .scratch_memory_size "
                               "workitem_private_segment_byte_size ",
    [RESOURCE_LDS_BYTES] = " .amdhsa_group_segment_fixed_size LDSByteSize "
                           ".group_segment_fixed_size .lds_size workgroup_group_segment_byte_size ",
};

static bool is_among(const char *keys, const char *key, size_t length) {
    for (const char *at = keys; *at && (at = memmem(at + 1, strlen(at + 1), key, length));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

void listed_state(ListedKernel *kernel, const char *key, size_t key_length, int64_t value) {
    if (!key_length || value < 0 || value > MAX_FIGURE)
        return;
    int figure = (int)value;
    for (int i = 0; i < RESOURCE_COUNT; i++)
        if (is_among(resource_keys[i], key, key_length))
            kernel->resources[i] = (StatedAmount){true, figure};
    if (is_among(" .wavefront_size wave_size .wave_size ", key, key_length))
        kernel->wave_size = figure;
    else if (is_among(" .amdhsa_wavefront_size32 ", key, key_length))
        kernel->wave_size = figure ? 32 : 64;
    else if (is_among(" .vgpr_spill_count ", key, key_length))
        kernel->spilt_registers = figure;
    else if (is_among(" .max_flat_workgroup_size ", key, key_length))
        kernel->largest_group = figure;
    else if (is_among(" .reqd_workgroup_size .threadgroup_dimensions .group_size ", key,
                      key_length) &&
             kernel->group_dimensions < 3)
        kernel->group_size[kernel->group_dimensions++] = figure;
}

ListedKernel *listed_find(ListedKernels kernels, const char *symbol, size_t length) {
    for (int i = kernels.count - 1; i >= 0; i--) {
        const char *own = kernels.items[i].symbol;
        if (own && strncmp(own, symbol, length) == 0 && !own[length])
            return &kernels.items[i];
    }
    return NULL;
}
