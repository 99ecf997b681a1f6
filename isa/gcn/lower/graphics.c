// Lowers the inputs and outputs of pixel and vertex shaders.
#include "isa/gcn/lower/build.h"

enum {
    EXPORT_COLOUR = 0,
    EXPORT_DEPTH = 8,
    EXPORT_NULL = 9,
    EXPORT_POSITION = 12,
    EXPORT_PARAMETER = 32
};
enum { MAX_ATTRIBUTES = 32, MAX_COLOUR_TARGETS = 8, MAX_POSITIONS = 4, ATTRIBUTE_BYTES = 16 };

// The operands of ka.output.
enum { KIND, LOCATION, MASK, VALUE };

static LLVMValueRef parameter(const Lowering *lowering, int index) {
    return LLVMGetParam(lowering->entry, index);
}

// A driver numbers the varyings afresh, so that locations may be sparse.
static int attribute_number(const Varying *varyings, int count, bool are_outputs, int location) {
    int number = 0;
    for (int i = 0; i < count; i++) {
        bool counts =
            varyings[i].location < location && (!are_outputs || varyings[i].kind == OUTPUT_VARYING);
        for (int j = 0; j < i && counts; j++) // several may share a location
            counts = varyings[j].location != varyings[i].location ||
                     varyings[j].kind != varyings[i].kind;
        number += counts;
    }
    return number;
}

static LLVMValueRef interpolate_from_lds(Lowering *lowering, LLVMValueRef channel,
                                         LLVMValueRef attribute, const LLVMValueRef *weights) {
    LLVMTypeRef f32 = lowering->f32;
    LLVMValueRef mask = parameter(lowering, PIXEL_PRIMITIVE_MASK);
    enum { FIRST_VERTEX = 2 };
    if (!weights)
        return INTRINSIC(lowering, f32, "llvm.amdgcn.interp.mov", int32(lowering, FIRST_VERTEX),
                         channel, attribute, mask);
    LLVMValueRef half =
        INTRINSIC(lowering, f32, "llvm.amdgcn.interp.p1", weights[0], channel, attribute, mask);
    return INTRINSIC(lowering, f32, "llvm.amdgcn.interp.p2", half, weights[1], channel, attribute,
                     mask);
}

// From RDNA 3 on, a quad's lanes first load the three vertices' values.
static LLVMValueRef interpolate_in_registers(Lowering *lowering, LLVMValueRef channel,
                                             LLVMValueRef attribute, const LLVMValueRef *weights) {
    LLVMTypeRef f32 = lowering->f32;
    LLVMValueRef vertices = INTRINSIC(lowering, f32, "llvm.amdgcn.lds.param.load", channel,
                                      attribute, parameter(lowering, PIXEL_PRIMITIVE_MASK));
    if (!weights) {
        LLVMValueRef first = gcn_permute_quad(lowering, as_int(lowering, vertices), 0, 0, 0, 0);
        return INTRINSIC(lowering, f32, "llvm.amdgcn.wqm", as_float(lowering, first));
    }
    LLVMValueRef half =
        INTRINSIC(lowering, f32, "llvm.amdgcn.interp.inreg.p10", vertices, weights[0], vertices);
    return INTRINSIC(lowering, f32, "llvm.amdgcn.interp.inreg.p2", vertices, weights[1], half);
}

static LLVMValueRef interpolate(Lowering *lowering, int attribute, int channel, bool smooth) {
    LLVMValueRef weights[2];
    for (int i = 0; smooth && i < 2; i++)
        weights[i] =
            as_float(lowering, component(lowering, parameter(lowering, PIXEL_BARYCENTRICS), i));
    return (target_since(lowering->target, GENERATION_RDNA3) ? interpolate_in_registers
                                                             : interpolate_from_lds)(
        lowering, int32(lowering, channel), int32(lowering, attribute), smooth ? weights : NULL);
}

// Each attribute is fetched once, at the start, as a fetch shader would.
static LLVMValueRef fetch_attribute(Lowering *lowering, int attribute) {
    if (!lowering->attributes)
        lowering->attributes = ARENA_ARRAY(lowering->scratch, LLVMValueRef, MAX_ATTRIBUTES);
    if (lowering->attributes[attribute])
        return lowering->attributes[attribute];
    LLVMPositionBuilderBefore(lowering->builder,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(lowering->entry)));
    LLVMValueRef zero = int32(lowering, 0);
    LLVMValueRef descriptor =
        gcn_load_constant(lowering, LLVMVectorType(lowering->i32, 4),
                          offset_pointer(lowering, parameter(lowering, VERTEX_BUFFERS),
                                         int32(lowering, attribute * ATTRIBUTE_BYTES)));
    return lowering->attributes[attribute] = INTRINSIC(
               lowering, LLVMVectorType(lowering->f32, 4), "llvm.amdgcn.struct.buffer.load.format",
               descriptor, parameter(lowering, VERTEX_ID), zero, zero, zero);
}

static LLVMValueRef lower_input(Lowering *lowering, LLVMValueRef call) {
    const Kernel *kernel = lowering->kernel;
    int location = ir_constant_operand(call, 0), channel = ir_constant_operand(call, 1);
    int mode = ir_constant_operand(call, 2);
    int attribute = attribute_number(kernel->inputs.items, kernel->inputs.count, false, location);
    if (attribute >= MAX_ATTRIBUTES)
        return gcn_refuse(lowering, call, "room for more than 32 inputs");
    if (kernel->stage == STAGE_VERTEX)
        return component(lowering, fetch_attribute(lowering, attribute), channel);
    LLVMValueRef value = interpolate(lowering, attribute, channel, mode == INTERPOLATE_SMOOTH);
    gcn_note_origin(lowering, value, (NeutralOrigin){NEUTRAL_INPUT, {location, channel, mode}});
    return value;
}

static LLVMValueRef lower_system(Lowering *lowering, NeutralSystem value) {
    bool of_vertex = value == SYSTEM_VERTEX_ID || value == SYSTEM_INSTANCE_ID;
    if (of_vertex != (lowering->kernel->stage == STAGE_VERTEX))
        return NULL;
    switch (value) {
    case SYSTEM_VERTEX_ID:
        return parameter(lowering, VERTEX_ID);
    case SYSTEM_INSTANCE_ID:
        return parameter(lowering, VERTEX_INSTANCE);
    case SYSTEM_FRONT_FACING:
        return parameter(lowering, PIXEL_FRONT_FACING);
    case SYSTEM_SAMPLE_INDEX:
        return INTRINSIC(lowering, lowering->i32, "llvm.amdgcn.ubfe",
                         parameter(lowering, PIXEL_ANCILLARY), int32(lowering, 8),
                         int32(lowering, 4));
    case SYSTEM_PRIMITIVE_ID: // it travels as one more varying
        return as_int(lowering, interpolate(lowering, MAX_ATTRIBUTES - 1, 0, false));
    default:
        return as_int(lowering,
                      parameter(lowering, PIXEL_POSITION + (int)value - SYSTEM_POSITION_X));
    }
}

// The last export of a pixel, or of a vertex's position, must say that it is the last.
static bool ends_stage(LLVMValueRef output) {
    for (LLVMValueRef later = LLVMGetNextInstruction(output); later;
         later = LLVMGetNextInstruction(later))
        if (neutral_of(later) == NEUTRAL_OUTPUT &&
            ir_constant_operand(later, KIND) != OUTPUT_VARYING)
            return false;
    return ir_constant_operand(output, KIND) != OUTPUT_VARYING;
}

static LLVMValueRef export_words(Lowering *lowering, int target, int mask,
                                 const LLVMValueRef *words, bool last) {
    return INTRINSIC(lowering, lowering->void_type, "llvm.amdgcn.exp", int32(lowering, target),
                     int32(lowering, mask), words[0], words[1], words[2], words[3],
                     boolean(lowering, last),
                     boolean(lowering, last && lowering->kernel->stage == STAGE_PIXEL));
}

// Drivers export a colour as four halves unless its target has 32 bits a channel.
static LLVMValueRef export_halves(Lowering *lowering, int target, int mask, LLVMValueRef *words,
                                  bool last) {
    LLVMTypeRef pair = LLVMVectorType(LLVMHalfTypeInContext(lowering->module->context), 2);
    bool has_upper = mask >> 2;
    LLVMValueRef lower = INTRINSIC(lowering, pair, "llvm.amdgcn.cvt.pkrtz", words[0], words[1]);
    LLVMValueRef upper =
        has_upper ? INTRINSIC(lowering, pair, "llvm.amdgcn.cvt.pkrtz", words[2], words[3])
                  : LLVMGetUndef(pair);
    if (!target_since(lowering->target, GENERATION_RDNA3))
        return INTRINSIC(lowering, lowering->void_type, "llvm.amdgcn.exp.compr",
                         int32(lowering, target), int32(lowering, has_upper ? 15 : 3), lower, upper,
                         boolean(lowering, last), boolean(lowering, last));
    words[0] = as_float(lowering, lower);
    words[1] = as_float(lowering, upper);
    return export_words(lowering, target, has_upper ? 3 : 1, words, last);
}

static bool holds_floats(const Kernel *kernel, int location) {
    for (int i = 0; i < kernel->outputs.count; i++) {
        const Varying *output = &kernel->outputs.items[i];
        if (output->kind == OUTPUT_COLOUR && output->location == location)
            return output->type.scalar == SCALAR_F32 || output->type.scalar == SCALAR_F16;
    }
    return false;
}

// From RDNA 3 on, varyings reach the pixel shader through a ring in memory.
static LLVMValueRef export_varying(Lowering *lowering, LLVMValueRef call,
                                   const LLVMValueRef *words) {
    const Kernel *kernel = lowering->kernel;
    int attribute = attribute_number(kernel->outputs.items, kernel->outputs.count, true,
                                     ir_constant_operand(call, LOCATION));
    if (attribute >= MAX_ATTRIBUTES)
        return gcn_refuse(lowering, call, "room for more than 32 outputs");
    if (!target_since(lowering->target, GENERATION_RDNA3))
        return export_words(lowering, EXPORT_PARAMETER + attribute, ir_constant_operand(call, MASK),
                            words, false);
    LLVMValueRef zero = int32(lowering, 0);
    return INTRINSIC(lowering, lowering->void_type, "llvm.amdgcn.struct.ptr.buffer.store",
                     LLVMGetOperand(call, VALUE), parameter(lowering, VERTEX_OUTPUT_RING),
                     parameter(lowering, VERTEX_ID), int32(lowering, attribute * ATTRIBUTE_BYTES),
                     zero, zero);
}

static LLVMValueRef lower_output(Lowering *lowering, LLVMValueRef call) {
    int location = ir_constant_operand(call, LOCATION), mask = ir_constant_operand(call, MASK);
    bool last = ends_stage(call);
    LLVMValueRef words[4];
    for (int i = 0; i < 4; i++)
        words[i] = mask >> i & 1 ? component(lowering, LLVMGetOperand(call, VALUE), i)
                                 : LLVMGetUndef(lowering->f32);
    switch ((OutputKind)ir_constant_operand(call, KIND)) {
    case OUTPUT_VARYING:
        return export_varying(lowering, call, words);
    case OUTPUT_DEPTH:
        return export_words(lowering, EXPORT_DEPTH, mask, words, last);
    case OUTPUT_POSITION:
        return export_words(lowering, EXPORT_POSITION + (location & (MAX_POSITIONS - 1)), mask,
                            words, last);
    default:
        if (location >= MAX_COLOUR_TARGETS)
            return gcn_refuse(lowering, call, "room for more than 8 colour targets");
        if (mask && holds_floats(lowering->kernel, location))
            return export_halves(lowering, EXPORT_COLOUR + location, mask, words, last);
        return export_words(lowering, EXPORT_COLOUR + location, mask, words, last);
    }
}

LLVMValueRef gcn_lower_graphics(Lowering *lowering, LLVMValueRef call, Neutral operation) {
    if (!gcn_is_graphics(lowering->kernel))
        return NULL;
    switch (operation) {
    case NEUTRAL_INPUT:
        return lower_input(lowering, call);
    case NEUTRAL_SYSTEM:
        return lower_system(lowering, ir_constant_operand(call, 0));
    case NEUTRAL_OUTPUT:
        return lower_output(lowering, call);
    default:
        return INTRINSIC(lowering, lowering->void_type, "llvm.amdgcn.kill",
                         LLVMBuildNot(lowering->builder, LLVMGetOperand(call, 0), ""));
    }
}

void gcn_add_missing_export(Lowering *lowering) {
    FOR_EACH_BLOCK (block, lowering->entry) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        bool needs_export = LLVMIsAReturnInst(end);
        FOR_EACH_INSTRUCTION (call, block)
            needs_export &= neutral_of(call) != NEUTRAL_OUTPUT || !ends_stage(call);
        if (!needs_export)
            continue;
        bool vertex = lowering->kernel->stage == STAGE_VERTEX;
        LLVMValueRef nothing = LLVMGetUndef(lowering->f32);
        // RDNA 3 dropped the null target; there a colour with no channels stands for it.
        int null_target =
            target_since(lowering->target, GENERATION_RDNA3) ? EXPORT_COLOUR : EXPORT_NULL;
        build_before(lowering, end);
        export_words(lowering, vertex ? EXPORT_POSITION : null_target, 0,
                     VALUES(nothing, nothing, nothing, nothing), true);
    }
}
