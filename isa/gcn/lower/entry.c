// The entry function: its parameters, its attributes, and the table of resources.
#include "isa/gcn/lower/build.h"
#include "support/numbers.h"

#include <stdlib.h>
#include <string.h>

typedef ARRAY(LLVMTypeRef) TypeList;

static void add_sized_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                                uint64_t size) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(context, kind, size));
}

static void add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name) {
    add_sized_attribute(function, index, name, 0);
}

// Loads from the table may then leave their loops.
static void describe_table(const Lowering *lowering, int parameter) {
    add_sized_attribute(lowering->entry, parameter + 1, "dereferenceable", INT32_MAX);
    add_sized_attribute(lowering->entry, parameter + 1, "align", 4);
}

static void set_property(const Lowering *lowering, const char *name, const char *value) {
    LLVMAddTargetDependentFunctionAttr(lowering->entry, name, value);
}

static void add_entry(Lowering *lowering, TypeList parameters, LLVMCallConv convention) {
    LLVMTypeRef type = LLVMFunctionType(lowering->void_type, parameters.items, parameters.count, 0);
    const char *name = arena_strdup(lowering->scratch, ir_name(lowering->source));
    LLVMSetValueName2(lowering->source, "", 0);
    lowering->entry = LLVMAddFunction(lowering->ir, name, type);
    LLVMSetFunctionCallConv(lowering->entry, convention);
    LLVMSetSubprogram(lowering->entry, LLVMGetSubprogram(lowering->source));
    LLVMSetSubprogram(lowering->source, NULL);
    move_body(lowering->source, lowering->entry);
}

static void copy_attributes(const Lowering *lowering, LLVMAttributeIndex index) {
    unsigned count = LLVMGetAttributeCountAtIndex(lowering->source, index);
    LLVMAttributeRef *attributes = ARENA_ARRAY(lowering->scratch, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(lowering->source, index, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(lowering->entry, index, attributes[i]);
}

static LLVMAttributeRef source_property(const Lowering *lowering, const char *name) {
    return LLVMGetStringAttributeAtIndex(lowering->source, LLVMAttributeFunctionIndex, name,
                                         strlen(name));
}

// The largest group that registers are allotted for. Clang gives the kernel's launch bounds, or its
// language's default: 256 threads in OpenCL, and 1,024 in HIP.
static int launch_bound(const Lowering *lowering) {
    enum { OPENCL_BOUND = 256 };
    LLVMAttributeRef bounds = source_property(lowering, "amdgpu-flat-work-group-size");
    unsigned length;
    const char *comma = bounds ? strchr(LLVMGetStringAttributeValue(bounds, &length), ',') : NULL;
    return comma ? (int)strtol(comma + 1, NULL, 10) : OPENCL_BOUND;
}

static void describe_group(const Lowering *lowering, int group_size) {
    const int *required = lowering->kernel->required_local;
    int threads = required[0] * required[1] * required[2];
    int most = min_int(max_int(group_size, launch_bound(lowering)), MAX_GROUP_THREADS);
    set_property(
        lowering, "amdgpu-flat-work-group-size",
        arena_printf(lowering->scratch, "%d,%d", max_int(threads, 1), threads ? threads : most));
    if (!threads)
        return;
    LLVMMetadataRef sizes[3];
    for (int i = 0; i < 3; i++)
        sizes[i] = LLVMValueAsMetadata(int32(lowering, required[i]));
    LLVMContextRef context = lowering->module->context;
    LLVMGlobalSetMetadata(lowering->entry, metadata_kind(lowering, "reqd_work_group_size"),
                          LLVMMDNodeInContext2(context, sizes, 3));
}

static void create_compute_entry(Lowering *lowering, int group_size) {
    int count = (int)LLVMCountParams(lowering->source);
    TypeList types = {0};
    for (int i = 0; i < count; i++)
        ARRAY_PUSH(lowering->scratch, &types, LLVMTypeOf(LLVMGetParam(lowering->source, i)));
    for (int i = 0; i < HIDDEN_TABLE; i++)
        ARRAY_PUSH(lowering->scratch, &types, lowering->i32);
    ARRAY_PUSH(lowering->scratch, &types, pointer_type(lowering, ADDRESS_CONSTANT));
    add_entry(lowering, types, LLVMAMDGPUKERNELCallConv);
    for (int i = 0; i < count; i++) {
        LLVMValueRef parameter = LLVMGetParam(lowering->entry, i);
        const Argument *argument = &lowering->kernel->arguments.items[i];
        LLVMReplaceAllUsesWith(LLVMGetParam(lowering->source, i), parameter);
        LLVMSetValueName2(parameter, argument->name, strlen(argument->name));
        copy_attributes(lowering, i + 1);
        // This is what lets a load from a uniform address be scalar although stores come before.
        if (argument->kind == ARGUMENT_BUFFER && argument->read_only)
            add_attribute(lowering->entry, i + 1, "noalias");
    }
    describe_table(lowering, count + HIDDEN_TABLE);
    describe_group(lowering, group_size);
}

static TypeList graphics_parameters(const Lowering *lowering) {
    LLVMTypeRef table = pointer_type(lowering, ADDRESS_CONSTANT), i32 = lowering->i32;
    LLVMTypeRef pair = LLVMVectorType(i32, 2), triple = LLVMVectorType(i32, 3), f32 = lowering->f32;
    LLVMTypeRef vertex[] = {table, pointer_type(lowering, ADDRESS_BUFFER_RESOURCE), table, i32,
                            i32};
    LLVMTypeRef pixel[] = {table, i32, pair, pair, pair, triple, pair, pair,
                           pair,  f32, f32,  f32,  f32,  f32,    i32,  i32};
    if (lowering->kernel->stage == STAGE_VERTEX)
        return (TypeList){.items = arena_copy(lowering->scratch, vertex, sizeof vertex),
                          .count = COUNT_OF(vertex)};
    return (TypeList){.items = arena_copy(lowering->scratch, pixel, sizeof pixel),
                      .count = COUNT_OF(pixel)};
}

static void create_graphics_entry(Lowering *lowering) {
    bool vertex = lowering->kernel->stage == STAGE_VERTEX;
    add_entry(lowering, graphics_parameters(lowering),
              vertex ? LLVMAMDGPUVSCallConv : LLVMAMDGPUPSCallConv);
    for (int i = 0; i <= (vertex ? VERTEX_BUFFERS : PIXEL_PRIMITIVE_MASK); i++)
        add_attribute(lowering->entry, i + 1, "inreg");
    describe_table(lowering, GRAPHICS_TABLE);
    build_at_start(lowering, lowering->entry);
    for (unsigned i = 0; i < LLVMCountParams(lowering->source); i++) {
        LLVMValueRef parameter = LLVMGetParam(lowering->source, i);
        if (LLVMGetFirstUse(parameter))
            LLVMReplaceAllUsesWith(parameter,
                                   gcn_load_slot(lowering, LLVMTypeOf(parameter), (int)i, NULL, 0));
    }
}

// Of the source's attributes, these say what the language allows and what the kernel asks of the
// register allocator. The rest may be another chip's.
static void copy_properties(const Lowering *lowering) {
    static const char *const names[] = {
        "unsafe-fp-math",          "no-nans-fp-math",     "no-infs-fp-math",
        "no-signed-zeros-fp-math", "approx-func-fp-math", "denormal-fp-math-f32",
        "amdgpu-waves-per-eu",     "amdgpu-num-vgpr",     "amdgpu-num-sgpr"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (source_property(lowering, names[i]))
            LLVMAddAttributeAtIndex(lowering->entry, LLVMAttributeFunctionIndex,
                                    source_property(lowering, names[i]));
    if (language_is_shader(lowering->kernel->language))
        set_property(lowering, "amdgpu-ieee", "false");
}

void gcn_create_entry(Lowering *lowering, int group_size) {
    if (gcn_is_graphics(lowering->kernel))
        create_graphics_entry(lowering);
    else
        create_compute_entry(lowering, group_size);
    add_attribute(lowering->entry, LLVMAttributeFunctionIndex, "nounwind");
    add_attribute(lowering->entry, LLVMAttributeFunctionIndex, "convergent");
    set_property(lowering, "amdgpu-unsafe-fp-atomics", "true"); // the buffers are on the card
    copy_properties(lowering);
    bridge_adopt_options(lowering->machine, lowering->entry);
}

void gcn_drop_unused_inputs(Lowering *lowering) {
    static const char *const inputs[][2] = {
        {"llvm.amdgcn.workitem.id.y", "amdgpu-no-workitem-id-y"},
        {"llvm.amdgcn.workitem.id.z", "amdgpu-no-workitem-id-z"},
        {"llvm.amdgcn.workgroup.id.y", "amdgpu-no-workgroup-id-y"},
        {"llvm.amdgcn.workgroup.id.z", "amdgpu-no-workgroup-id-z"},
        {"llvm.amdgcn.dispatch.ptr", "amdgpu-no-dispatch-ptr"},
        {"llvm.amdgcn.dispatch.id", "amdgpu-no-dispatch-id"},
        {"llvm.amdgcn.queue.ptr", "amdgpu-no-queue-ptr"},
        {"llvm.amdgcn.implicitarg.ptr", "amdgpu-no-implicitarg-ptr"},
        {"llvm.amdgcn.lds.kernel.id", "amdgpu-no-lds-kernel-id"},
    };
    for (int i = 0; i < COUNT_OF(inputs); i++) {
        LLVMValueRef reader = LLVMGetNamedFunction(lowering->ir, inputs[i][0]);
        if (!reader || !LLVMGetFirstUse(reader))
            set_property(lowering, inputs[i][1], "");
    }
}

LLVMValueRef gcn_hidden_parameter(const Lowering *lowering, int index) {
    return LLVMGetParam(lowering->entry, LLVMCountParams(lowering->source) + index);
}

LLVMValueRef gcn_table(const Lowering *lowering) {
    return gcn_is_graphics(lowering->kernel) ? LLVMGetParam(lowering->entry, GRAPHICS_TABLE)
                                             : gcn_hidden_parameter(lowering, HIDDEN_TABLE);
}

// Each element of an array has a slot.
static int slot_bytes(const Argument *argument) {
    enum { MAX_ELEMENTS = 1024 };
    return SLOT_BYTES * max_int(1, min_int(argument->array_length, MAX_ELEMENTS));
}

static int slot_offset(const Kernel *kernel, int argument) {
    int bytes = 0;
    for (int i = 0; i < argument; i++)
        bytes += slot_bytes(&kernel->arguments.items[i]);
    return bytes;
}

SlotField gcn_slot_read_by(const Lowering *lowering, LLVMValueRef value) {
    LLVMValueRef pointer = LLVMIsALoadInst(value) ? LLVMGetOperand(value, 0) : value;
    int offset = 0;
    for (; LLVMIsAGetElementPtrInst(pointer); pointer = LLVMGetOperand(pointer, 0))
        if (LLVMGetNumOperands(pointer) == 2 && LLVMIsAConstantInt(LLVMGetOperand(pointer, 1)))
            offset += ir_constant_operand(pointer, 1);
    const Kernel *kernel = lowering->kernel;
    for (int i = 0;
         LLVMIsALoadInst(value) && pointer == gcn_table(lowering) && i < kernel->arguments.count;
         i++) {
        if (offset < slot_bytes(&kernel->arguments.items[i]))
            return (SlotField){i, offset % SLOT_BYTES};
        offset -= slot_bytes(&kernel->arguments.items[i]);
    }
    return (SlotField){.argument = -1};
}

LLVMValueRef gcn_load_constant(Lowering *lowering, LLVMTypeRef type, LLVMValueRef address) {
    LLVMValueRef load = LLVMBuildLoad2(lowering->builder, type, address, "");
    LLVMSetAlignment(load, 4);
    mark_invariant(lowering, load);
    return load;
}

LLVMValueRef gcn_load_slot(Lowering *lowering, LLVMTypeRef type, int argument, LLVMValueRef element,
                           int offset_bytes) {
    LLVMBuilderRef builder = lowering->builder;
    LLVMValueRef address = gcn_table(lowering);
    if (element) {
        LLVMValueRef bytes = LLVMBuildMul(builder, element, int32(lowering, SLOT_BYTES), "");
        address =
            offset_pointer(lowering, address, LLVMBuildZExt(builder, bytes, lowering->i64, ""));
    }
    int bytes = slot_offset(lowering->kernel, argument) + offset_bytes;
    return gcn_load_constant(lowering, type,
                             offset_pointer(lowering, address, int32(lowering, bytes)));
}
