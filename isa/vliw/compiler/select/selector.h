// What the files of selection share.
#pragma once

#include "frontend/ir.h"
#include "isa/compile.h"
#include "isa/slice/decode/decode.h"
#include "isa/vliw/compiler/arithmetic/arithmetic.h"

#include <llvm-c/Target.h>

// An LLVM value as the numbers that it is made of: a vector's elements, a struct's members.
typedef ARRAY(Number) Numbers;

// One of those numbers in its type.
typedef struct {
    NumberType type;
    int offset_bits;
} TypeLeaf;

typedef ARRAY(TypeLeaf) TypeLeaves;

// Some bits of a value, in the low end of a word.
typedef struct {
    Word word;
    int offset_bits, bits;
} BitField;

typedef ARRAY(BitField) BitFields;

typedef struct {
    Arena *arena;
    OpBuilder *builder;
    const Module *module;
    const CompileOptions *options;
    VliwProgram *program;
    LLVMValueRef function;
    const SlicedFunction *sliced;
    LLVMTargetDataRef layout;
    Diagnostics *diagnostics;
    bool failed;
    Map selected; // an instruction's index in `results`
    ARRAY(Numbers) results;
    Map placed; // a variable's or an alloca's offset in its memory
    int epoch;
    ARRAY(Word) kept; // in bare mode, what was stored
} Selector;

// Only the first failure is reported. Selection carries on with undefined words.
void selector_fail(Selector *selector, DiagnosticKind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);

// values.c

// Of a scalar, or of a vector's element.
NumberType selector_number_type(Selector *selector, LLVMTypeRef type);
TypeLeaves selector_leaves(Selector *selector, LLVMTypeRef type);
Numbers selector_undefined(Selector *selector, LLVMTypeRef type);
Numbers selector_value(Selector *selector, LLVMValueRef value);
Numbers selector_operand(Selector *selector, LLVMValueRef instruction, unsigned index);
Word selector_word(Selector *selector, LLVMValueRef instruction, unsigned index);
Numbers selector_words(Selector *selector, const Word *words, int count);

// Pieces are in rising order.
BitFields selector_to_fields(Selector *selector, LLVMTypeRef type, Numbers numbers);
Numbers selector_from_fields(Selector *selector, LLVMTypeRef type, BitFields fields);
Word selector_gather_bits(Selector *selector, BitFields fields, int offset_bits, int bits);

// instructions.c: any instruction or constant expression but a phi or a terminator.

Numbers select_instruction(Selector *selector, LLVMValueRef instruction, LLVMOpcode opcode);

// intrinsics.c

Numbers select_intrinsic(Selector *selector, LLVMValueRef call, const char *name);

// bindings.c

void selector_bind_arguments(Selector *selector);
Numbers select_argument(Selector *selector, LLVMValueRef parameter);
int selector_argument_index(const Selector *selector, LLVMValueRef parameter);

// Whether loads through the parameter read a constant buffer, and if so which.
int selector_constant_buffer(const Selector *selector, LLVMValueRef parameter);

// The address of a global variable or an alloca, which gets its place when it is first asked for.
Word selector_place(Selector *selector, LLVMValueRef variable);
int selector_sampler(Selector *selector, int operand);

// addresses.c

typedef struct {
    Word base;        // in bytes
    Word base_dwords; // a quarter of that, if it is quicker to compute by itself
    int64_t offset;
    LLVMValueRef object; // the parameter, variable or alloca that it points into, if known
    AddressSpace space;
} SelectedAddress;

SelectedAddress select_address(Selector *selector, LLVMValueRef pointer);
Word select_pointer_arithmetic(Selector *selector, LLVMValueRef element_pointer);

// memory.c

Numbers select_load(Selector *selector, LLVMValueRef load);
void select_store(Selector *selector, LLVMValueRef store);
Numbers select_atomic(Selector *selector, LLVMValueRef atomic);

// Append an operation that reads so many registers. The caller fills in the rest.
Operation *selector_fetch(Selector *selector, LLVMValueRef access, VliwFetch fetch,
                          int register_count);
Operation *selector_write(Selector *selector, LLVMValueRef access, VliwCfKind kind,
                          int register_count);

// Makes a write into an atomic. Gives the old value.
Word selector_make_atomic(Selector *selector, Operation *write, NeutralAtomic atomic, Word value,
                          Word comparand);

// images.c and environment.c

Numbers select_image_operation(Selector *selector, LLVMValueRef call, Neutral operation);
Numbers select_neutral(Selector *selector, LLVMValueRef call, Neutral operation);
