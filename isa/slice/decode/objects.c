#include "isa/slice/decode/objects.h"

#include "frontend/ir.h"

enum { MOST_DETOURS = 64 };

typedef struct {
    LLVMValueRef items[MOST_DETOURS];
    int count;
} ValueSet;

static bool add_new(ValueSet *set, LLVMValueRef value) {
    for (int i = 0; i < set->count; i++)
        if (set->items[i] == value)
            return false;
    if (set->count == MOST_DETOURS)
        return false;
    set->items[set->count++] = value;
    return true;
}

static LLVMOpcode opcode_of(LLVMValueRef value) {
    return LLVMIsAInstruction(value)    ? LLVMGetInstructionOpcode(value)
           : LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value)
                                        : (LLVMOpcode)0;
}

LLVMValueRef integer_load_of(LLVMValueRef pointer) {
    LLVMValueRef integer = LLVMIsAIntToPtrInst(pointer) ? LLVMGetOperand(pointer, 0) : NULL;
    return LLVMIsALoadInst(LLVMIsAExtractElementInst(integer) ? LLVMGetOperand(integer, 0)
                                                              : integer);
}

static void collect_roots(LLVMValueRef value, ValueSet *visited, ValueSet *roots) {
    for (;;) {
        switch (opcode_of(value)) {
        case LLVMGetElementPtr:
        case LLVMAddrSpaceCast:
        case LLVMBitCast:
        case LLVMFreeze:
        case LLVMPtrToInt:
            value = LLVMGetOperand(value, 0);
            continue;
        case LLVMIntToPtr:
            if (integer_load_of(value)) {
                add_new(roots, value);
                return;
            }
            value = LLVMGetOperand(value, 0);
            continue;
        case LLVMAdd:
        case LLVMPHI:
        case LLVMSelect: {
            int count = add_new(visited, value) ? LLVMGetNumOperands(value) : 0;
            for (int i = opcode_of(value) == LLVMSelect; i < count; i++)
                collect_roots(LLVMGetOperand(value, i), visited, roots);
            return;
        }
        default:
            if ((LLVMIsAArgument(value) || LLVMIsAGlobalVariable(value) ||
                 LLVMIsAAllocaInst(value) || LLVMIsALoadInst(value) ||
                 LLVMIsAExtractValueInst(value)) &&
                LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
                add_new(roots, value);
            return;
        }
    }
}

static void find_roots(LLVMValueRef pointer, ValueSet *roots) {
    ValueSet visited;
    visited.count = roots->count = 0;
    collect_roots(pointer, &visited, roots);
}

LLVMValueRef pointer_root(LLVMValueRef pointer) {
    ValueSet roots;
    find_roots(pointer, &roots);
    return roots.count ? roots.items[0] : NULL;
}

int parameter_index(LLVMValueRef value) {
    if (!value || !LLVMIsAArgument(value))
        return NO_ARGUMENT;
    int index = 0;
    while ((value = LLVMGetPreviousParam(value)))
        index++;
    return index;
}

static Space space_of(LLVMValueRef pointer) {
    switch (ir_address_space(pointer)) {
    case ADDRESS_LOCAL:
        return SPACE_LOCAL;
    case ADDRESS_CONSTANT:
        return SPACE_CONSTANT;
    case ADDRESS_PRIVATE:
        return SPACE_PRIVATE;
    default:
        return SPACE_GLOBAL;
    }
}

static int add_object(SliceDecoder *decoder, uint64_t key, LLVMValueRef root, SliceObject object) {
    map_put(&decoder->object_index, key, decoder->slice->objects.count);
    ARRAY_PUSH(decoder->arena, &decoder->slice->objects, object);
    ARRAY_PUSH(decoder->scratch, &decoder->ir_objects, root);
    return decoder->slice->objects.count - 1;
}

void add_argument_objects(SliceDecoder *decoder) {
    for (int i = 0; i < decoder->kernel->arguments.count; i++) {
        const Argument *argument = &decoder->kernel->arguments.items[i];
        LLVMValueRef parameter = LLVMGetParam(decoder->function, i);
        bool is_pointer = LLVMGetTypeKind(LLVMTypeOf(parameter)) == LLVMPointerTypeKind;
        bool is_whole = argument->kind == ARGUMENT_VALUE || argument->kind == ARGUMENT_UNIFORMS;
        add_object(decoder, pointer_key(parameter), parameter,
                   (SliceObject){argument->name, i,
                                 is_pointer ? space_of(parameter) : SPACE_CONSTANT, argument->type,
                                 .bytes = is_whole ? argument->type.bytes : 0});
    }
}

static ValueType element_type(const SliceDecoder *decoder, LLVMTypeRef type) {
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind ||
           LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        type = LLVMGetElementType(type);
    int bytes = (int)LLVMABISizeOfType(decoder->layout, type);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    bool is_float = kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
    bool is_number = is_float || (kind == LLVMIntegerTypeKind && bytes <= 8);
    return (ValueType){is_number ? scalar_of_width(8 * bytes, is_float) : SCALAR_OPAQUE, 1, bytes};
}

// A function's variable is named "function.variable".
static const char *variable_name(const SliceDecoder *decoder, LLVMValueRef variable) {
    const char *name = ir_name(variable), *dot = strchr(name, '.');
    if (LLVMIsAAllocaInst(variable) || !*name)
        return NULL;
    return arena_strdup(decoder->arena, dot ? dot + 1 : name);
}

static int object_of_root(SliceDecoder *decoder, LLVMValueRef root) {
    int index = map_get(&decoder->object_index, pointer_key(root));
    if (index != MAP_ABSENT)
        return index;
    SliceObject object = {.argument = NO_ARGUMENT, .space = space_of(root)};
    // Each pointer that is read from memory or from a struct is taken for a buffer of its own.
    object.is_aliased = LLVMIsAInstruction(root) && !LLVMIsAAllocaInst(root);
    if (LLVMIsAAllocaInst(root) || LLVMIsAGlobalVariable(root)) {
        LLVMTypeRef type =
            LLVMIsAAllocaInst(root) ? LLVMGetAllocatedType(root) : LLVMGlobalGetValueType(root);
        object.name = variable_name(decoder, root);
        object.type = element_type(decoder, type);
        object.bytes = (int64_t)LLVMABISizeOfType(decoder->layout, type);
    }
    return add_object(decoder, pointer_key(root), root, object);
}

// All the pointers that are made from integers lead into one object in each space.
static int object_without_root(SliceDecoder *decoder, Space space) {
    int index = map_get(&decoder->object_index, space);
    SliceObject object = {.argument = NO_ARGUMENT, .space = space, .is_aliased = true};
    return index == MAP_ABSENT ? add_object(decoder, space, NULL, object) : index;
}

int object_of(SliceDecoder *decoder, LLVMValueRef pointer, bool *is_ambiguous) {
    ValueSet roots;
    find_roots(pointer, &roots);
    *is_ambiguous = roots.count != 1;
    for (int i = 0; i < roots.count && *is_ambiguous; i++) {
        int index = object_of_root(decoder, roots.items[i]);
        decoder->slice->objects.items[index].is_aliased = true;
    }
    return roots.count ? object_of_root(decoder, roots.items[0])
                       : object_without_root(decoder, space_of(pointer));
}
