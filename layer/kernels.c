#include "layer/kernels.h"

#include "layer/channel.h"
#include "layer/programs.h"

#include <stdlib.h>

KernelRecord *kernel_record(cl_kernel kernel) {
    KernelRecord *record = registry_find(&layer.kernels, kernel);
    return record && record->references ? record : NULL;
}

LayerQuestion question_about(const KernelRecord *kernel, LayerTopic topic) {
    LayerQuestion question = {.topic = topic, .program = kernel->program_id};
    memcpy(question.kernel, kernel->name, sizeof question.kernel);
    return question;
}

const KernelFacts *kernel_facts(KernelRecord *kernel, const int64_t local[3]) {
    layer_lock();
    if (!kernel->has_facts) {
        LayerQuestion question = question_about(kernel, ASK_KERNEL);
        if (local)
            memcpy(question.local, local, sizeof question.local);
        LayerAnswer answer;
        if (layer_ask(&question, NO_FILE, &answer, NULL))
            kernel->facts = answer.kernel;
        kernel->facts.is_known &= kernel->facts.argument_count == (int)kernel->argument_count;
        kernel->has_facts = true;
    }
    layer_unlock();
    return &kernel->facts;
}

cl_ulong kernel_local_bytes(KernelRecord *kernel) {
    const KernelFacts *facts = kernel_facts(kernel, NULL);
    cl_ulong bytes = (cl_ulong)facts->lds_bytes;
    for (int i = 0; facts->is_known && i < facts->argument_count; i++)
        bytes += facts->uses[i] & USE_LOCAL ? kernel->arguments[i].size : 0;
    return bytes;
}

static KernelRecord *adopt(cl_kernel kernel, cl_program program) {
    const Build *build = &program_record(program)->build;
    KernelRecord *record = registry_get(&layer.kernels, kernel, sizeof *record);
    *record = (KernelRecord){
        .references = 1, .program = program, .program_id = build->id, .is_stub = build->is_stub};
    layer.dispatch.clRetainProgram(program);
    layer.next->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof record->name, record->name,
                                NULL);
    layer.next->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof record->argument_count,
                                &record->argument_count, NULL);
    record->arguments = layer_alloc(record->argument_count * sizeof *record->arguments);
    return record;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error) {
    const ProgramRecord *record = program_record(program);
    if (record && !record->build.runnable)
        return fail_with(CL_INVALID_PROGRAM_EXECUTABLE, error);
    cl_kernel kernel =
        layer.next->clCreateKernel(record ? record->build.runnable : program, name, error);
    if (kernel && record)
        adopt(kernel, program);
    return kernel;
}

static cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count) {
    const ProgramRecord *record = program_record(program);
    if (record && !record->build.runnable)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    cl_uint made = 0;
    cl_int status = layer.next->clCreateKernelsInProgram(record ? record->build.runnable : program,
                                                         room, kernels, &made);
    for (cl_uint i = 0; record && kernels && !status && i < made; i++)
        adopt(kernels[i], program);
    if (count)
        *count = made;
    return status;
}

static void keep_argument(SetArgument *argument, size_t size, const void *bytes, bool is_shared) {
    void *copy = bytes ? memcpy(layer_alloc(size), bytes, size) : NULL;
    free(argument->bytes);
    *argument = (SetArgument){true, is_shared, size, copy};
}

static cl_kernel clone_kernel(cl_kernel original, cl_int *error) {
    const KernelRecord *from = kernel_record(original);
    cl_kernel kernel = layer.next->clCloneKernel(original, error);
    KernelRecord *to = kernel && from ? adopt(kernel, from->program) : NULL;
    for (cl_uint i = 0; to && i < to->argument_count; i++)
        if (from->arguments[i].is_set)
            keep_argument(&to->arguments[i], from->arguments[i].size, from->arguments[i].bytes,
                          from->arguments[i].is_shared);
    return kernel;
}

static cl_int retain_kernel(cl_kernel kernel) {
    layer_lock();
    KernelRecord *record = kernel_record(kernel);
    if (record)
        record->references++;
    layer_unlock();
    return layer.next->clRetainKernel(kernel);
}

static cl_int release_kernel(cl_kernel kernel) {
    layer_lock();
    KernelRecord *record = kernel_record(kernel);
    bool is_last = record && --record->references == 0;
    layer_unlock();
    if (is_last) {
        for (cl_uint i = 0; i < record->argument_count; i++)
            free(record->arguments[i].bytes);
        free(record->arguments);
        layer.dispatch.clReleaseProgram(record->program);
    }
    return layer.next->clReleaseKernel(kernel);
}

static cl_int set_any_argument(cl_kernel kernel, cl_uint index, size_t size, const void *bytes,
                               bool is_shared) {
    KernelRecord *record = kernel_record(kernel);
    if (record && index >= record->argument_count)
        return CL_INVALID_ARG_INDEX;
    cl_int status = CL_SUCCESS;
    if (!record || !record->is_stub)
        status = is_shared ? layer.next->clSetKernelArgSVMPointer(kernel, index,
                                                                  *(const void *const *)bytes)
                           : layer.next->clSetKernelArg(kernel, index, size, bytes);
    if (record && !status)
        keep_argument(&record->arguments[index], size, bytes, is_shared);
    return status;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *bytes) {
    return set_any_argument(kernel, index, size, bytes, false);
}

static cl_int set_shared_argument(cl_kernel kernel, cl_uint index, const void *pointer) {
    return set_any_argument(kernel, index, sizeof pointer, (const void *)&pointer, true);
}

static cl_int get_kernel_info(cl_kernel kernel, cl_kernel_info name, size_t room, void *value,
                              size_t *size) {
    const KernelRecord *record = kernel_record(kernel);
    if (record && name == CL_KERNEL_PROGRAM)
        return give_info((InfoRequest){room, value, size}, (const void *)&record->program,
                         sizeof(cl_program));
    return layer.next->clGetKernelInfo(kernel, name, room, value, size);
}

static cl_int get_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                             size_t room, void *value, size_t *size) {
    InfoRequest request = {room, value, size};
    KernelRecord *record = kernel_record(kernel);
    switch (record ? name : 0) {
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return GIVE(request, size_t, (size_t)layer.card.wave_size);
    case CL_KERNEL_WORK_GROUP_SIZE: {
        const KernelFacts *facts = kernel_facts(record, NULL);
        return GIVE(request, size_t,
                    (size_t)(facts->is_known ? facts->max_group_size : layer.card.max_group_size));
    }
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return GIVE(request, cl_ulong, kernel_local_bytes(record));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return GIVE(request, cl_ulong, (cl_ulong)kernel_facts(record, NULL)->scratch_bytes);
    default:
        return layer.next->clGetKernelWorkGroupInfo(kernel, device, name, room, value, size);
    }
}

void hook_kernels(cl_icd_dispatch *table) {
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clCloneKernel = clone_kernel;
    table->clRetainKernel = retain_kernel;
    table->clReleaseKernel = release_kernel;
    table->clSetKernelArg = set_argument;
    table->clSetKernelArgSVMPointer = set_shared_argument;
    table->clGetKernelInfo = get_kernel_info;
    table->clGetKernelWorkGroupInfo = get_group_info;
}
