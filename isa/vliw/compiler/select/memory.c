// Loads, stores and atomics on global, constant, local and private memory.
#include "isa/vliw/compiler/select/selector.h"

#include "isa/vliw/compiler/graph/known_bits.h"

enum { MAX_FETCH_OFFSET = 65535 };

typedef struct {
    Selector *selector;
    LLVMValueRef instruction;
    SelectedAddress address;
    int bytes, alignment;
    bool is_signed; // how narrow elements are best extended
} LoadOrStore;

// What one instruction moves: up to four elements of 1, 2 or 4 bytes.
typedef struct {
    int offset, element_bytes, elements;
} AccessChunk;

static LoadOrStore describe_access(Selector *selector, LLVMValueRef instruction,
                                   unsigned pointer_operand, LLVMTypeRef type) {
    return (LoadOrStore){
        .selector = selector,
        .instruction = instruction,
        .address = select_address(selector, LLVMGetOperand(instruction, pointer_operand)),
        .bytes = (int)LLVMStoreSizeOfType(selector->layout, type),
        .alignment = (int)LLVMGetAlignment(instruction),
    };
}

static AccessChunk next_chunk(const LoadOrStore *access, int offset, int widest_bytes) {
    int left = access->bytes - offset, element_bytes = min_int(access->alignment, widest_bytes);
    while (element_bytes > 1 && (element_bytes > left || offset % element_bytes))
        element_bytes /= 2;
    return (AccessChunk){offset, element_bytes, min_int(left / element_bytes, 4)};
}

static Word byte_address(const LoadOrStore *access, int offset) {
    return alu_with(access->selector->builder, VLIW_ADD_INT, access->address.base,
                    access->address.offset + offset);
}

// The index of the dword that holds a byte, bar a constant part that is left in `rest`.
static Word dword_base(const LoadOrStore *access, int offset, int64_t *rest) {
    const SelectedAddress *address = &access->address;
    *rest = 0;
    if (access->alignment >= 4 && address->base_dwords.kind != WORD_NONE) {
        *rest = (address->offset + offset) >> 2;
        return address->base_dwords;
    }
    // Without its offset an address may be negative, which an arithmetic shift keeps.
    if (access->alignment >= 4 && address->offset % 4 == 0 && address->space == ADDRESS_PRIVATE) {
        *rest = (address->offset + offset) >> 2;
        return alu_with(access->selector->builder, VLIW_ASHR, address->base, 2);
    }
    return alu_with(access->selector->builder, VLIW_LSHR, byte_address(access, offset), 2);
}

static Word dword_address(const LoadOrStore *access, int offset) {
    int64_t rest;
    Word base = dword_base(access, offset, &rest);
    return alu_with(access->selector->builder, VLIW_ADD_INT, base, rest);
}

// Where a byte lies in its dword. Only the low five bits count.
static Word bit_position(const LoadOrStore *access, int offset) {
    if (access->alignment >= 4)
        return word_int(offset % 4 * 8);
    return alu_with(access->selector->builder, VLIW_LSHL, byte_address(access, offset), 3);
}

static const Argument *argument_behind(const LoadOrStore *access) {
    LLVMValueRef object = access->address.object;
    if (!object || !LLVMIsAArgument(object))
        return NULL;
    const Selector *selector = access->selector;
    return &selector->program->kernel->arguments.items[selector_argument_index(selector, object)];
}

// Buffers that aren't `restrict` may all be one, for which the function stands.
static const void *distinct_object(const LoadOrStore *access) {
    const Argument *argument = argument_behind(access);
    if (!argument || argument->kind == ARGUMENT_LOCAL)
        return access->address.object;
    const Selector *selector = access->selector;
    unsigned index = (unsigned)selector_argument_index(selector, access->address.object);
    unsigned noalias = LLVMGetEnumAttributeKindForName("noalias", strlen("noalias"));
    return LLVMGetEnumAttributeAtIndex(selector->function, index + 1, noalias)
               ? access->address.object
               : selector->function;
}

static MemoryEffect memory_of(const LoadOrStore *access, AccessChunk chunk, bool writes) {
    const Argument *argument = argument_behind(access);
    AddressSpace space = access->address.space;
    LLVMValueRef instruction = access->instruction;
    bool is_plain = LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction);
    bool ordered = !is_plain || LLVMGetVolatile(instruction) ||
                   LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
    if (!writes && !ordered && (space == ADDRESS_CONSTANT || (argument && argument->read_only)))
        return (MemoryEffect){0};
    bool partial_scratch = space == ADDRESS_PRIVATE && chunk.element_bytes < 4;
    return (MemoryEffect){
        .spaces = space == ADDRESS_LOCAL     ? MEMORY_LOCAL
                  : space == ADDRESS_PRIVATE ? MEMORY_SCRATCH
                                             : MEMORY_GLOBAL,
        .writes = writes,
        .ordered = ordered,
        .epoch = access->selector->epoch,
        .object = distinct_object(access),
        .base = access->address.base,
        .offset = (int)access->address.offset + chunk.offset,
        .bytes = partial_scratch ? 0 : chunk.element_bytes * chunk.elements,
    };
}

Operation *selector_fetch(Selector *selector, LLVMValueRef access, VliwFetch fetch,
                          int register_count) {
    Operation *op = builder_append(selector->builder, KIND_FETCH, 4 * register_count,
                                   fetch.elements ? fetch.elements : 4);
    op->fetch = arena_copy(selector->arena, &fetch, sizeof fetch);
    op->ir_access = sliced_access(selector->sliced, access);
    return op;
}

Operation *selector_write(Selector *selector, LLVMValueRef access, VliwCfKind kind,
                          int register_count) {
    Operation *op = builder_append(selector->builder, KIND_WRITE, 4 * register_count, 0);
    op->write = ARENA_NEW(selector->arena, VliwCf);
    op->write->kind = kind;
    op->write->store.rat = VLIW_RAT_GLOBAL;
    op->memory = (MemoryEffect){.spaces = MEMORY_GLOBAL, .writes = true, .epoch = selector->epoch};
    op->ir_access = sliced_access(selector->sliced, access);
    return op;
}

static Operation *lds_operation(const LoadOrStore *access, AccessChunk chunk, VliwOpcode opcode,
                                Word a, Word b, bool writes) {
    const VliwOpInfo *info = vliw_op_info(opcode);
    Word words[3] = {byte_address(access, chunk.offset), a, b};
    Operation *op = builder_append(access->selector->builder, KIND_ALU, info->source_count,
                                   info->flags & OP_RETURNS ? 1 : 0);
    op->opcode = opcode;
    for (int i = 0; i < min_int(op->word_count, 3); i++)
        op->words[i] = words[i].kind == WORD_NONE ? word_int(0) : words[i];
    op->memory = memory_of(access, chunk, writes);
    op->ir_access = sliced_access(access->selector->sliced, access->instruction);
    return op;
}

// Splits an address into a word and what a fetch's own offset can hold.
static Word with_fetch_offset(OpBuilder *builder, Word base, int64_t offset, int *held) {
    *held = offset >= 0 && offset <= MAX_FETCH_OFFSET ? (int)offset : 0;
    return alu_with(builder, VLIW_ADD_INT, base, offset - *held);
}

static Operation *read_buffer(const LoadOrStore *access, AccessChunk chunk, int resource) {
    VliwFetch fetch = {.opcode = FETCH_VFETCH,
                       .resource = resource,
                       .element_bytes = chunk.element_bytes,
                       .elements = chunk.elements,
                       .is_signed = access->is_signed && chunk.element_bytes < 4};
    Word address = with_fetch_offset(access->selector->builder, access->address.base,
                                     access->address.offset + chunk.offset, &fetch.offset);
    Operation *op = selector_fetch(access->selector, access->instruction, fetch, 1);
    op->words[0] = address;
    op->memory = memory_of(access, chunk, false);
    return op;
}

// A scratch instruction needs no register for an index that is constant.
static Word scratch_index(const LoadOrStore *access, int offset, int *offset_dwords) {
    int64_t rest;
    Word base = dword_base(access, offset, &rest);
    if (word_is_constant(base)) {
        *offset_dwords = max_int((int32_t)base.id + (int)rest, 0);
        return (Word){0};
    }
    return with_fetch_offset(access->selector->builder, base, rest, offset_dwords);
}

static Operation *read_scratch(const LoadOrStore *access, AccessChunk chunk) {
    VliwFetch fetch = {
        .opcode = FETCH_READ_SCRATCH, .element_bytes = 4, .elements = chunk.elements};
    Word index = scratch_index(access, chunk.offset, &fetch.offset);
    Operation *op = selector_fetch(access->selector, access->instruction, fetch, 1);
    op->words[0] = index;
    op->memory = memory_of(access, chunk, false);
    return op;
}

static Operation *read_local(const LoadOrStore *access, AccessChunk chunk) {
    static const VliwOpcode reads[][2] = {{VLIW_LDS_UBYTE_READ_RET, VLIW_LDS_BYTE_READ_RET},
                                          {VLIW_LDS_USHORT_READ_RET, VLIW_LDS_SHORT_READ_RET},
                                          {VLIW_LDS_READ_RET, VLIW_LDS_READ_RET}};
    return lds_operation(access, chunk, reads[chunk.element_bytes / 2][access->is_signed],
                         (Word){0}, (Word){0}, false);
}

// Reads what one instruction can of the chunk, and gives the number of elements.
static int read_chunk(const LoadOrStore *access, AccessChunk chunk, int resource,
                      BitFields *fields) {
    OpBuilder *builder = access->selector->builder;
    AddressSpace space = access->address.space;
    bool in_scratch = space == ADDRESS_PRIVATE && resource == VLIW_RESOURCE_GLOBAL;
    int bits = 8 * chunk.element_bytes;
    if (space == ADDRESS_LOCAL || (in_scratch && bits < 32))
        chunk.elements = 1;
    const Operation *op = space == ADDRESS_LOCAL ? read_local(access, chunk)
                          : in_scratch           ? read_scratch(access, chunk)
                                                 : read_buffer(access, chunk, resource);
    for (int i = 0; i < chunk.elements; i++) {
        Word word = word_value(op->results[i]);
        if (in_scratch && bits < 32)
            word = alu2(builder, VLIW_LSHR, word, bit_position(access, chunk.offset));
        else if (bits < 32)
            known_bits_limit(builder->graph, word, bits, access->is_signed);
        ARRAY_PUSH(access->selector->arena, fields,
                   (BitField){word, 8 * chunk.offset + i * bits, bits});
    }
    return chunk.elements;
}

static BitFields read_constants(const LoadOrStore *access, int buffer, int start) {
    BitFields fields = {0};
    for (int dword = start / 4; 4 * dword < start + access->bytes; dword++)
        ARRAY_PUSH(access->selector->arena, &fields,
                   (BitField){word_uniform(buffer, dword), 8 * (4 * dword - start), 32});
    return fields;
}

static bool is_used_as_signed(LLVMValueRef value) {
    LLVMUseRef use = LLVMGetFirstUse(value);
    LLVMValueRef user = use ? LLVMGetUser(use) : NULL;
    if (user && LLVMIsAExtractElementInst(user))
        return is_used_as_signed(user);
    return user && (LLVMIsASExtInst(user) || LLVMIsASIToFPInst(user));
}

Numbers select_load(Selector *selector, LLVMValueRef load) {
    LLVMTypeRef type = LLVMTypeOf(load);
    LoadOrStore access = describe_access(selector, load, 0, type);
    access.is_signed = is_used_as_signed(load);
    int buffer =
        argument_behind(&access) ? selector_constant_buffer(selector, access.address.object) : -1;
    int64_t start = (int32_t)access.address.base.id + access.address.offset;
    if (buffer >= 0 && word_is_constant(access.address.base) && start >= 0 &&
        start + access.bytes <= VLIW_BUFFER_CONSTANTS * VLIW_CONSTANT_BYTES)
        return selector_from_fields(selector, type, read_constants(&access, buffer, (int)start));
    if (buffer < 0 && !access.address.object && access.address.space == ADDRESS_CONSTANT &&
        language_is_shader(selector->program->kernel->language))
        selector_fail(selector, DIAGNOSTIC_UNSUPPORTED,
                      "on TeraScale the choice of a constant buffer can't wait until run time");

    // A fetch unpacks up to four narrow elements for nothing.
    int widest_bytes = 4;
    bool is_fetched =
        access.address.space != ADDRESS_LOCAL && access.address.space != ADDRESS_PRIVATE;
    if (is_fetched && LLVMGetTypeKind(type) == LLVMVectorTypeKind && LLVMGetVectorSize(type) <= 4)
        widest_bytes = min_int(max_int(selector_number_type(selector, type).bits / 8, 1), 4);
    BitFields fields = {0};
    for (int offset = 0; offset < access.bytes;) {
        AccessChunk chunk = next_chunk(&access, offset, widest_bytes == 3 ? 1 : widest_bytes);
        offset += chunk.element_bytes *
                  read_chunk(&access, chunk, buffer >= 0 ? buffer : VLIW_RESOURCE_GLOBAL, &fields);
    }
    return selector_from_fields(selector, type, fields);
}

static int write_local(const LoadOrStore *access, AccessChunk chunk, const Word *data) {
    static const VliwOpcode writes[] = {VLIW_LDS_BYTE_WRITE, VLIW_LDS_SHORT_WRITE, VLIW_LDS_WRITE};
    chunk.elements = chunk.element_bytes == 4 ? min_int(chunk.elements, 2) : 1;
    VliwOpcode opcode = chunk.elements == 2 ? VLIW_LDS_WRITE_REL : writes[chunk.element_bytes / 2];
    lds_operation(access, chunk, opcode, data[0], data[1], true)->lds_offset_dwords =
        chunk.elements - 1;
    return chunk.elements;
}

static void write_dwords(const LoadOrStore *access, AccessChunk chunk, VliwCfKind kind,
                         const Word *data) {
    int offset_dwords = 0;
    Word index = kind == CF_WRITE_SCRATCH ? scratch_index(access, chunk.offset, &offset_dwords)
                                          : dword_address(access, chunk.offset);
    Operation *op = selector_write(access->selector, access->instruction, kind, 2);
    op->write->store.offset_dwords = offset_dwords;
    op->memory = memory_of(access, chunk, true);
    op->words[0] = index;
    for (int i = 0; i < 4; i++) {
        op->words[4 * REGISTER_DATA + i] = data[i];
        op->write->store.mask |= (unsigned)(data[i].kind != WORD_NONE) << i;
    }
}

// Memory is written a dword at a time. The RAT merges a narrower value in; in scratch we do.
static void write_narrow(const LoadOrStore *access, AccessChunk chunk, Word value) {
    OpBuilder *builder = access->selector->builder;
    int bits = 8 * chunk.element_bytes;
    chunk.elements = 1;
    Word position = bit_position(access, chunk.offset);
    Word mask = alu2(builder, VLIW_LSHL, word_int(low_bits(bits)), position);
    if (access->address.space == ADDRESS_PRIVATE) {
        Word old = word_value(read_scratch(access, chunk)->results[0]);
        Word merged =
            alu3(builder, VLIW_BFI_INT, mask, alu2(builder, VLIW_LSHL, value, position), old);
        write_dwords(access, chunk, CF_WRITE_SCRATCH, (Word[4]){merged});
        return;
    }
    value = integer_normalize(builder, number_of(value), bits, false).low;
    Word data[4] = {alu2(builder, VLIW_LSHL, value, position), [3] = mask};
    write_dwords(access, chunk, CF_STORE_MASKED, data);
}

static int write_chunk(const LoadOrStore *access, AccessChunk chunk, BitFields fields) {
    Word data[4] = {0};
    int bits = 8 * chunk.element_bytes, defined = 0;
    for (int i = 0; i < (bits == 32 ? chunk.elements : 1); i++) {
        data[i] = selector_gather_bits(access->selector, fields, 8 * chunk.offset + i * bits, bits);
        defined += data[i].kind != WORD_NONE;
    }
    if (access->address.space == ADDRESS_LOCAL)
        return write_local(access, chunk, data);
    if (defined && bits < 32)
        write_narrow(access, chunk, data[0]);
    else if (defined)
        write_dwords(access, chunk,
                     access->address.space == ADDRESS_PRIVATE ? CF_WRITE_SCRATCH : CF_STORE_RAW,
                     data);
    return bits == 32 ? chunk.elements : 1;
}

void select_store(Selector *selector, LLVMValueRef store) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(store, 0));
    BitFields fields = selector_to_fields(selector, type, selector_operand(selector, store, 0));
    LoadOrStore access = describe_access(selector, store, 1, type);
    if (selector->options->bare && access.address.space == ADDRESS_GLOBAL) {
        for (int i = 0; i < fields.count; i++)
            ARRAY_PUSH(selector->arena, &selector->kept,
                       builder_in_register(selector->builder, fields.items[i].word));
        return;
    }
    for (int offset = 0; offset < access.bytes;) {
        AccessChunk chunk = next_chunk(&access, offset, 4);
        offset += chunk.element_bytes * write_chunk(&access, chunk, fields);
    }
}

Word selector_make_atomic(Selector *selector, Operation *write, NeutralAtomic atomic, Word value,
                          Word comparand) {
    OpGraph *graph = selector->builder->graph;
    write->write->store.atomic = atomic;
    write->write->store.mask = 0xF;
    write->memory.ordered = true;
    write->words[4 * REGISTER_DATA] = value;
    if (atomic == ATOMIC_COMPARE_EXCHANGE)
        write->words[4 * REGISTER_DATA + (graph->target->arch == ARCH_VLIW4 ? 2 : 3)] = comparand;
    write->results[0] = graph_add_value(graph, write);
    return word_value(write->results[0]);
}

typedef struct {
    LLVMAtomicRMWBinOp operation;
    NeutralAtomic atomic;
    VliwOpcode returning, silent;
} AtomicForm;

static const AtomicForm *find_atomic(LLVMValueRef atomic) {
    static const AtomicForm compare = {0, ATOMIC_COMPARE_EXCHANGE, VLIW_LDS_CMP_XCHG_RET,
                                       VLIW_LDS_CMP_XCHG_RET};
    static const AtomicForm forms[] = {
        {LLVMAtomicRMWBinOpXchg, ATOMIC_EXCHANGE, VLIW_LDS_XCHG_RET, VLIW_LDS_WRITE},
        {LLVMAtomicRMWBinOpAdd, ATOMIC_ADD, VLIW_LDS_ADD_RET, VLIW_LDS_ADD},
        {LLVMAtomicRMWBinOpSub, ATOMIC_SUBTRACT, VLIW_LDS_SUB_RET, VLIW_LDS_SUB},
        {LLVMAtomicRMWBinOpAnd, ATOMIC_AND, VLIW_LDS_AND_RET, VLIW_LDS_AND},
        {LLVMAtomicRMWBinOpOr, ATOMIC_OR, VLIW_LDS_OR_RET, VLIW_LDS_OR},
        {LLVMAtomicRMWBinOpXor, ATOMIC_XOR, VLIW_LDS_XOR_RET, VLIW_LDS_XOR},
        {LLVMAtomicRMWBinOpMax, ATOMIC_MAX_SIGNED, VLIW_LDS_MAX_INT_RET, VLIW_LDS_MAX_INT},
        {LLVMAtomicRMWBinOpMin, ATOMIC_MIN_SIGNED, VLIW_LDS_MIN_INT_RET, VLIW_LDS_MIN_INT},
        {LLVMAtomicRMWBinOpUMax, ATOMIC_MAX_UNSIGNED, VLIW_LDS_MAX_UINT_RET, VLIW_LDS_MAX_UINT},
        {LLVMAtomicRMWBinOpUMin, ATOMIC_MIN_UNSIGNED, VLIW_LDS_MIN_UINT_RET, VLIW_LDS_MIN_UINT},
    };
    if (LLVMIsAAtomicCmpXchgInst(atomic))
        return &compare;
    for (int i = 0; i < COUNT_OF(forms); i++)
        if (forms[i].operation == LLVMGetAtomicRMWBinOp(atomic))
            return &forms[i];
    return NULL;
}

Numbers select_atomic(Selector *selector, LLVMValueRef atomic) {
    LoadOrStore access =
        describe_access(selector, atomic, 0, LLVMTypeOf(LLVMGetOperand(atomic, 1)));
    const AtomicForm *form = find_atomic(atomic);
    if (!form || access.bytes != 4 || access.address.space == ADDRESS_PRIVATE) {
        selector_fail(selector, DIAGNOSTIC_UNSUPPORTED,
                      "TeraScale's atomics are on 32-bit integers in global or local memory");
        return selector_undefined(selector, LLVMTypeOf(atomic));
    }
    bool compares = form->atomic == ATOMIC_COMPARE_EXCHANGE;
    Word first = selector_word(selector, atomic, 1);
    Word value = compares ? selector_word(selector, atomic, 2) : first, results[2];
    AccessChunk chunk = {0, 4, 1};
    if (access.address.space == ADDRESS_LOCAL) {
        VliwOpcode opcode = LLVMGetFirstUse(atomic) ? form->returning : form->silent;
        int old = lds_operation(&access, chunk, opcode, first, value, true)->results[0];
        results[0] = old ? word_value(old) : (Word){0};
    } else {
        Word index = dword_address(&access, 0);
        Operation *write = selector_write(selector, atomic, CF_ATOMIC, 2);
        write->memory = memory_of(&access, chunk, true);
        write->words[0] = index;
        results[0] = selector_make_atomic(selector, write, form->atomic, value, first);
    }
    results[1] = alu2(selector->builder, VLIW_SETE_INT, results[0], first);
    return selector_words(selector, results, compares ? 2 : 1);
}
