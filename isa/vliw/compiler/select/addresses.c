// Pointers as a base and a constant offset: a fetch takes the offset for nothing, and accesses with
// one base can be told apart.
#include "isa/vliw/compiler/select/selector.h"

#include <stdlib.h>

enum { MAX_CHAIN = 8, MAX_ORIGINS = 32 };

typedef struct {
    Word word;
    int64_t scale;
} AddressTerm;

typedef struct {
    Word root;
    ARRAY(AddressTerm) terms;
    int64_t offset;
    bool in_dwords; // every term counts whole dwords, and doesn't wrap in bytes
} AddressSum;

static LLVMOpcode opcode_of(LLVMValueRef value) {
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

static bool has_constant_operand(LLVMValueRef value) {
    return LLVMIsABinaryOperator(value) && LLVMIsAConstantInt(LLVMGetOperand(value, 1));
}

static int loop_depth(const Selector *selector, Word word) {
    const OpGraph *graph = selector->builder->graph;
    const Operation *definition = graph->values.items[word_reads(word)].definition;
    return definition ? graph->blocks.items[definition->block].depth : 0;
}

static void add_index(Selector *selector, AddressSum *sum, LLVMValueRef index, int64_t scale) {
    int bits = selector_number_type(selector, LLVMTypeOf(index)).bits;
    bool wraps = false;
    while (bits == 32 && has_constant_operand(index) && llabs(scale) < INT32_MAX) {
        int64_t constant = ir_constant_operand(index, 1);
        LLVMOpcode opcode = LLVMGetInstructionOpcode(index);
        if (opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(index))) {
            sum->offset += constant * scale % ((int64_t)1 << 34);
        } else if (opcode == LLVMShl && constant >= 0 && constant < 31) {
            wraps |= scale % 4 && !LLVMGetNSW(index) && !LLVMGetNUW(index);
            scale *= (int64_t)1 << constant;
        } else {
            break;
        }
        index = LLVMGetOperand(index, 0);
    }
    Number number = selector_value(selector, index).items[0];
    Word word = integer_resize(selector->builder, number, bits, 32, true).low;
    if (word_is_constant(word)) {
        sum->offset += (int64_t)((uint64_t)(int32_t)word.id * (uint64_t)scale) % ((int64_t)1 << 34);
        return;
    }
    sum->in_dwords &= scale % 4 == 0 && !wraps;
    // Indices of one scale are added first, unless the earlier one can leave the loop.
    AddressTerm *last = sum->terms.count ? &ARRAY_LAST(&sum->terms) : NULL;
    if (last && last->scale == scale &&
        loop_depth(selector, last->word) >= loop_depth(selector, word))
        last->word = alu2(selector->builder, VLIW_ADD_INT, last->word, word);
    else
        ARRAY_PUSH(selector->arena, &sum->terms, (AddressTerm){word, scale});
}

static void add_indices(Selector *selector, AddressSum *sum, LLVMValueRef element_pointer) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(element_pointer);
    for (int i = 1; i < LLVMGetNumOperands(element_pointer); i++) {
        bool is_field;
        int64_t bytes = ir_index_bytes(selector->layout, element_pointer, i, &type, &is_field);
        if (is_field)
            sum->offset += bytes;
        else
            add_index(selector, sum, LLVMGetOperand(element_pointer, i), bytes);
    }
}

static void add_pointer(Selector *selector, AddressSum *sum, LLVMValueRef pointer, int depth) {
    if (opcode_of(pointer) == LLVMGetElementPtr && depth < MAX_CHAIN) {
        add_pointer(selector, sum, LLVMGetOperand(pointer, 0), depth + 1);
        add_indices(selector, sum, pointer);
        return;
    }
    sum->root = selector_value(selector, pointer).items[0].low;
    const Operation *displaced =
        graph_defined_by(selector->builder->graph, sum->root, VLIW_ADD_INT);
    if (word_is_constant(sum->root)) {
        sum->offset += (int32_t)sum->root.id;
        sum->root = word_int(0);
    } else if (displaced && word_is_constant(displaced->words[1])) {
        sum->offset += (int32_t)displaced->words[1].id;
        sum->root = displaced->words[0];
    }
}

static Word total(OpBuilder *builder, const AddressSum *sum, int unit_bytes) {
    Word word = alu_with(builder, VLIW_LSHR, sum->root, unit_bytes == 4 ? 2 : 0);
    for (int i = 0; i < sum->terms.count; i++) {
        AddressTerm term = sum->terms.items[i];
        word = alu2(builder, VLIW_ADD_INT, word,
                    alu_with(builder, VLIW_MULLO_INT, term.word, term.scale / unit_bytes));
    }
    return word;
}

Word select_pointer_arithmetic(Selector *selector, LLVMValueRef element_pointer) {
    AddressSum sum = {0};
    add_pointer(selector, &sum, element_pointer, 0);
    return alu_with(selector->builder, VLIW_ADD_INT, total(selector->builder, &sum, 1), sum.offset);
}

// Follows a pointer back to all that it may come from. A generic pointer takes their space.
static void find_origin(SelectedAddress *address, LLVMValueRef pointer) {
    LLVMValueRef seen[MAX_ORIGINS] = {pointer};
    int count = 1, objects = 0;
    unsigned spaces = 0;
    for (int next = 0; next < count; next++) {
        LLVMValueRef value = seen[next];
        while (opcode_of(value) == LLVMGetElementPtr || opcode_of(value) == LLVMAddrSpaceCast ||
               opcode_of(value) == LLVMFreeze)
            value = LLVMGetOperand(value, 0);
        if (!LLVMIsAPHINode(value) && !LLVMIsASelectInst(value)) {
            if (LLVMIsAUndefValue(value) || LLVMIsNull(value) || value == address->object)
                continue;
            address->object = value;
            objects++;
            spaces |= 1U << ir_address_space(value);
            continue;
        }
        for (int i = LLVMIsASelectInst(value) ? 1 : 0; i < LLVMGetNumOperands(value); i++) {
            LLVMValueRef operand = LLVMGetOperand(value, (unsigned)i);
            int known = 0;
            while (known < count && seen[known] != operand)
                known++;
            if (known == MAX_ORIGINS)
                objects += 2;
            else if (known == count)
                seen[count++] = operand;
        }
    }
    if (objects != 1 ||
        !(LLVMIsAArgument(address->object) || LLVMIsAGlobalVariable(address->object) ||
          LLVMIsAAllocaInst(address->object)))
        address->object = NULL;
    if (address->space == ADDRESS_GENERIC && __builtin_popcount(spaces) == 1)
        address->space = (AddressSpace)__builtin_ctz(spaces);
}

SelectedAddress select_address(Selector *selector, LLVMValueRef pointer) {
    AddressSum sum = {.in_dwords = true};
    add_pointer(selector, &sum, pointer, 0);
    SelectedAddress address = {.base = total(selector->builder, &sum, 1),
                               .offset = sum.offset,
                               .space = ir_address_space(pointer)};
    // With more terms, a second sum in dwords costs more than shifting the one in bytes.
    if (sum.in_dwords && sum.terms.count == 1 && sum.offset % 4 == 0 &&
        (sum.root.kind == WORD_UNIFORM || word_is_constant(sum.root)))
        address.base_dwords = total(selector->builder, &sum, 4);
    find_origin(&address, pointer);
    if (address.space == ADDRESS_GENERIC)
        selector_fail(selector, DIAGNOSTIC_UNSUPPORTED,
                      "TeraScale has no generic pointers, and this one's address space can't be "
                      "worked out");
    return address;
}
