#include "layer/programs.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef void BuildCallback(cl_program, void *);

ProgramRecord *program_record(cl_program program) {
    ProgramRecord *record = registry_find(&layer.programs, program);
    return record && record->is_ours ? record : NULL;
}

static ProgramRecord *adopt(cl_program program) {
    ProgramRecord *record = registry_get(&layer.programs, program, sizeof *record);
    *record = (ProgramRecord){.is_ours = true, .references = 1, .status = CL_BUILD_NONE};
    return record;
}

static cl_program empty_handle(cl_context context, cl_int *error) {
    return layer.next->clCreateProgramWithSource(context, 1, &(const char *){"\n"}, NULL, error);
}

static cl_program create_with_source(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *error) {
    cl_program program =
        layer.next->clCreateProgramWithSource(context, count, strings, lengths, error);
    if (!program)
        return NULL;
    size_t size = 0;
    layer.next->clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = adopt(program)->source = layer_alloc(size + 1);
    layer.next->clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL);
    return program;
}

// Another device's binary is refused, as by the card, and a program that caches them builds afresh.
static cl_program create_with_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *error) {
    if (!count || !devices || !sizes || !binaries || !*binaries)
        return fail_with(CL_INVALID_VALUE, error);
    bool is_ours = recipe_is_sound((const char *)*binaries, *sizes);
    for (cl_uint i = 0; statuses && i < count; i++)
        statuses[i] = is_ours ? CL_SUCCESS : CL_INVALID_BINARY;
    if (!is_ours) {
        layer_note((LayerNote){NOTE_TROUBLE, .trouble = TROUBLE_FOREIGN_BINARY});
        return fail_with(CL_INVALID_BINARY, error);
    }
    cl_program program = empty_handle(context, error);
    if (program) {
        ProgramRecord *record = adopt(program);
        recipe_append(&record->recipe, (const char *)*binaries, *sizes);
        record->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    }
    return program;
}

static cl_int retain_program(cl_program program) {
    layer_lock();
    ProgramRecord *record = program_record(program);
    if (record)
        record->references++;
    layer_unlock();
    return layer.next->clRetainProgram(program);
}

static cl_int release_program(cl_program program) {
    ProgramRecord ended = {0};
    layer_lock();
    ProgramRecord *record = program_record(program);
    if (record && --record->references == 0) {
        ended = *record;
        *record = (ProgramRecord){0};
    }
    layer_unlock();
    build_release(&ended.build);
    free(ended.source);
    free(ended.options);
    free(ended.recipe.bytes);
    return layer.next->clReleaseProgram(program);
}

static void start_recipe(ProgramRecord *record, const char *options) {
    char folder[PATH_MAX];
    record->recipe.size = 0;
    recipe_add(&record->recipe, RECIPE_SOURCE, record->source);
    recipe_add(&record->recipe, RECIPE_OPTIONS, options ? options : "");
    recipe_add(&record->recipe, RECIPE_FOLDER, getcwd(folder, sizeof folder) ? folder : "/");
}

// Returns whether it succeeded.
static bool make(cl_program program, const char *options, cl_program_binary_type type,
                 BuildCallback *notify, void *data) {
    ProgramRecord *record = program_record(program);
    cl_context context = NULL;
    layer.next->clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof(cl_context), (void *)&context,
                                 NULL);
    free(record->options);
    record->options = layer_copy_text(options);
    build_release(&record->build);
    record->build =
        recipe_build(context, &record->recipe, type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    bool succeeded = record->build.status == CL_SUCCESS;
    record->status = succeeded ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    record->type = succeeded ? type : CL_PROGRAM_BINARY_TYPE_NONE;
    if (notify)
        notify(program, data);
    return succeeded;
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, BuildCallback *notify, void *data) {
    ProgramRecord *record = program_record(program);
    if (!record)
        return layer.next->clBuildProgram(program, count, devices, options, notify, data);
    if (record->source)
        start_recipe(record, options);
    return make(program, options, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, notify, data)
               ? CL_SUCCESS
               : CL_BUILD_PROGRAM_FAILURE;
}

static cl_int compile_program(cl_program program, cl_uint count, const cl_device_id *devices,
                              const char *options, cl_uint header_count, const cl_program *headers,
                              const char **names, BuildCallback *notify, void *data) {
    ProgramRecord *record = program_record(program);
    if (!record)
        return layer.next->clCompileProgram(program, count, devices, options, header_count, headers,
                                            names, notify, data);
    if (!record->source)
        return CL_INVALID_OPERATION;
    start_recipe(record, options);
    for (cl_uint i = 0; i < header_count; i++) {
        const ProgramRecord *header = headers && names ? program_record(headers[i]) : NULL;
        if (!header || !header->source)
            return CL_INVALID_VALUE;
        recipe_add(&record->recipe, RECIPE_HEADER_NAME, names[i]);
        recipe_add(&record->recipe, RECIPE_HEADER_TEXT, header->source);
    }
    return make(program, options, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, notify, data)
               ? CL_SUCCESS
               : CL_COMPILE_PROGRAM_FAILURE;
}

static cl_program link_program(cl_context context, cl_uint count, const cl_device_id *devices,
                               const char *options, cl_uint part_count, const cl_program *parts,
                               BuildCallback *notify, void *data, cl_int *error) {
    (void)count;
    (void)devices;
    if (!part_count || !parts)
        return fail_with(CL_INVALID_VALUE, error);
    for (cl_uint i = 0; i < part_count; i++) {
        const ProgramRecord *part = program_record(parts[i]);
        if (!part || part->type == CL_PROGRAM_BINARY_TYPE_NONE)
            return fail_with(CL_INVALID_PROGRAM, error);
    }
    cl_program program = empty_handle(context, error);
    if (!program)
        return NULL;
    ProgramRecord *record = adopt(program);
    for (cl_uint i = 0; i < part_count; i++) {
        const Recipe *part = &program_record(parts[i])->recipe;
        recipe_append(&record->recipe, part->bytes, part->size);
    }
    bool is_library = options && strstr(options, "-create-library");
    if (!make(program, options,
              is_library ? CL_PROGRAM_BINARY_TYPE_LIBRARY : CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
              notify, data))
        fail_with(CL_LINK_PROGRAM_FAILURE, error);
    return program;
}

static cl_int give_binary(InfoRequest request, const Recipe *recipe, size_t size) {
    unsigned char **binaries = (unsigned char **)request.value;
    if (binaries && request.room < sizeof *binaries)
        return CL_INVALID_VALUE;
    if (binaries && *binaries && size)
        memcpy(*binaries, recipe->bytes, size);
    if (request.size)
        *request.size = sizeof *binaries;
    return CL_SUCCESS;
}

static cl_int get_program_info(cl_program program, cl_program_info name, size_t room, void *value,
                               size_t *size) {
    InfoRequest request = {room, value, size};
    const ProgramRecord *record = program_record(program);
    size_t binary_size = record && record->type ? record->recipe.size : 0;
    if (record && name == CL_PROGRAM_BINARY_SIZES)
        return GIVE(request, size_t, binary_size);
    if (record && name == CL_PROGRAM_BINARIES)
        return give_binary(request, &record->recipe, binary_size);
    if (record && record->build.runnable &&
        (name == CL_PROGRAM_NUM_KERNELS || name == CL_PROGRAM_KERNEL_NAMES))
        program = record->build.runnable;
    return layer.next->clGetProgramInfo(program, name, room, value, size);
}

static cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t room, void *value, size_t *size) {
    InfoRequest request = {room, value, size};
    const ProgramRecord *record = program_record(program);
    switch (record ? name : 0) {
    case CL_PROGRAM_BUILD_STATUS:
        return GIVE(request, cl_build_status, record->status);
    case CL_PROGRAM_BINARY_TYPE:
        return GIVE(request, cl_program_binary_type, record->type);
    case CL_PROGRAM_BUILD_OPTIONS:
        return give_text(request, record->options ? record->options : "");
    case CL_PROGRAM_BUILD_LOG:
        return give_text(request, record->build.log ? record->build.log : "");
    default:
        return layer.next->clGetProgramBuildInfo(
            record && record->build.runnable ? record->build.runnable : program, device, name, room,
            value, size);
    }
}

void hook_programs(cl_icd_dispatch *table) {
    table->clCreateProgramWithSource = create_with_source;
    table->clCreateProgramWithBinary = create_with_binary;
    table->clRetainProgram = retain_program;
    table->clReleaseProgram = release_program;
    table->clBuildProgram = build_program;
    table->clCompileProgram = compile_program;
    table->clLinkProgram = link_program;
    table->clGetProgramInfo = get_program_info;
    table->clGetProgramBuildInfo = get_build_info;
}
