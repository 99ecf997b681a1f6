// Gives memory to the variables that are not resources: a thread's own, and a group's.
//
// What a variable holds before it is set is a choice. Left as poison, `if (a) x = 1; if (b) x = 2;`
// needs one select fewer, as with drivers' compilers. But poison in `float sum; sum += ...` would
// erase the shader, so whatever is read before any write in the text starts as zero.
#include "frontend/shader/spirv/emit.h"

enum { MAX_VARIABLE_BYTES = 1 << 20, VARIABLE_ALIGNMENT_BYTES = 16 };

Variable *spirv_read_variable(Translator *t) {
    const Type *pointer = spirv_result_type(t);
    Variable *variable = ARENA_NEW(t->arena, Variable);
    *variable = (Variable){.id = t->instruction->result_id,
                           .type = pointer,
                           .storage = (SpvStorageClass)spirv_word(t, 0),
                           .unit = LLVMInt8TypeInContext(t->context),
                           .unit_bytes = 1,
                           .argument = NO_ARGUMENT};
    if (pointer->kind != TYPE_POINTER || !pointer->element) {
        spirv_damaged(t, "is not of a pointer type");
        return variable;
    }
    variable->type = pointer->element;
    if (variable->type->unsupported)
        spirv_unsupported_opcode(t, variable->type->unsupported);
    variable->is_volatile =
        spirv_is_decorated(t->spirv, variable->id, NO_MEMBER, SpvDecorationVolatile) ||
        spirv_is_decorated(t->spirv, variable->type->id, 0, SpvDecorationVolatile);
    return variable;
}

LLVMValueRef spirv_allocate(Translator *t, LLVMTypeRef type) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(t->context);
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(t->function);
    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef address = LLVMBuildAlloca(builder, type, "");
    LLVMDisposeBuilder(builder);
    return address;
}

static int unit_count(const Variable *variable) {
    return variable->type->bytes[LAYOUT_PACKED] / variable->unit_bytes;
}

static void place_shared(Translator *t, Variable *variable, LLVMTypeRef memory) {
    const char *name = spirv_user_name(t, variable->id, NO_MEMBER);
    variable->base = LLVMAddGlobalInAddressSpace(
        t->module->ir, memory, arena_printf(t->arena, "shared.%s", name), ADDRESS_LOCAL);
    LLVMSetInitializer(variable->base, LLVMGetUndef(memory));
    LLVMSetLinkage(variable->base, LLVMInternalLinkage);
    LLVMSetAlignment(variable->base,
                     (unsigned)(variable->type->has_array ? VARIABLE_ALIGNMENT_BYTES
                                                          : variable->type->alignment_bytes));
}

static void place_private(Translator *t, Variable *variable, LLVMTypeRef memory) {
    variable->base = spirv_allocate(t, memory);
    variable->is_volatile = false;
    variable->units = ARENA_ARRAY(t->arena, uint8_t, unit_count(variable));
    variable->birth = LLVMBuildFreeze(t->builder, integer(t, 0), "");
    variable->loop_depth = t->loop_depth;
    ARRAY_PUSH(t->arena, &t->privates, variable);
}

// The current instruction is the variable's declaration.
void spirv_place_variable(Translator *t, Variable *variable) {
    const Type *type = variable->type;
    if (type->is_unsized)
        spirv_unsupported(t, "a buffer held in a variable or a struct");
    if (type->bytes[LAYOUT_PACKED] > MAX_VARIABLE_BYTES)
        spirv_fail(t, DIAGNOSTIC_LIMIT, "the variable '%s' is over %d KiB",
                   spirv_user_name(t, variable->id, NO_MEMBER), MAX_VARIABLE_BYTES >> 10);
    variable->unit_bytes = type->smallest_bytes;
    variable->unit = type->scalar && type->scalar != t->i1
                         ? type->scalar
                         : LLVMIntTypeInContext(t->context, 8U * (unsigned)type->smallest_bytes);
    if (!spirv_spend(t, unit_count(variable)))
        return;
    LLVMTypeRef memory = LLVMArrayType2(variable->unit, (uint64_t)unit_count(variable));
    (variable->storage == SpvStorageClassWorkgroup ? place_shared : place_private)(t, variable,
                                                                                   memory);
    Pointer pointer = spirv_pointer_to(variable);
    spirv_bind_pointer(t, variable->id, pointer);
    if (t->instruction->count > 1)
        spirv_store(t, &pointer, spirv_operand(t, 1));
}

// A variable's first store, if it is of nothing, marks where its life starts. That is how the HLSL
// compiler shows a declaration within a loop, or within a call that it has expanded.
bool spirv_restart_variable(Translator *t, const Pointer *pointer) {
    Variable *variable = pointer->variable;
    const Object *stored = spirv_find(t, spirv_word(t, 1), OBJECT_VALUE);
    if (!stored || !stored->is_undefined || !variable->units || pointer->type != variable->type ||
        spirv_was_written(pointer))
        return false;
    LLVMInstructionEraseFromParent(variable->birth);
    variable->birth = LLVMBuildFreeze(t->builder, integer(t, 0), "");
    variable->loop_depth = t->loop_depth;
    return true;
}

typedef struct {
    uint8_t *states;
    int count;
} Reach;

// The units that the pointer may touch; none unless the variable is the thread's own.
static Reach reach_of(const Pointer *pointer) {
    const Variable *variable = pointer->variable;
    if (!variable->units)
        return (Reach){0};
    int first_byte = pointer->index ? pointer->reach_first_byte : (int)pointer->offset_bytes;
    int bytes = pointer->index ? pointer->reach_bytes : pointer->type->bytes[LAYOUT_PACKED];
    return (Reach){variable->units + first_byte / variable->unit_bytes,
                   bytes / variable->unit_bytes};
}

bool spirv_was_written(const Pointer *pointer) {
    Reach reach = reach_of(pointer);
    for (int i = 0; i < reach.count; i++)
        if (reach.states[i] & UNIT_WRITTEN)
            return true;
    return false;
}

void spirv_note_read(Translator *t, const Pointer *pointer) {
    Reach reach = reach_of(pointer);
    if (pointer->index && spirv_was_written(pointer))
        return;
    spirv_spend(t, reach.count);
    for (int i = 0; i < reach.count; i++)
        if (!(reach.states[i] & UNIT_WRITTEN))
            reach.states[i] |= UNIT_STARTS_ZERO;
}

void spirv_note_write(Translator *t, const Pointer *pointer) {
    Variable *variable = pointer->variable;
    variable->last_stored_in = NULL;
    if (variable->argument != NO_ARGUMENT) {
        Argument *argument = &t->kernel->arguments.items[variable->argument];
        if (argument->kind != ARGUMENT_BUFFER)
            spirv_unsupported(t, "writing to a uniform");
        argument->read_only = false;
    }
    for (int i = 0; i < variable->choices.count; i++)
        t->kernel->arguments.items[variable->choices.items[i]].read_only = false;
    // In `bool hit; for (...) if (...) hit = true;` the author counts on false.
    bool may_be_skipped = !variable->type->has_array && (t->loop_depth > variable->loop_depth ||
                                                         pointer->type->kind == TYPE_BOOL);
    Reach reach = reach_of(pointer);
    for (int i = 0; i < reach.count; i++)
        if (!(reach.states[i] & UNIT_WRITTEN))
            reach.states[i] |= UNIT_WRITTEN | (may_be_skipped ? UNIT_STARTS_ZERO : 0);
}

static void initialize(Translator *t, Variable *variable) {
    LLVMPositionBuilderBefore(t->builder, variable->birth);
    Pointer unit = spirv_pointer_to(variable);
    for (int i = 0; i < unit_count(variable); i++, unit.offset_bytes += variable->unit_bytes) {
        if (variable->units[i] & UNIT_STARTS_ZERO)
            LLVMBuildStore(t->builder, LLVMConstNull(variable->unit), spirv_address(t, &unit));
        else if (variable->units[i] && !variable->type->has_array)
            LLVMBuildStore(t->builder, LLVMGetPoison(variable->unit), spirv_address(t, &unit));
    }
    LLVMInstructionEraseFromParent(variable->birth);
}

void spirv_initialize_privates(Translator *t) {
    for (int i = 0; i < t->privates.count; i++)
        initialize(t, t->privates.items[i]);
}
