// Prints the instructions. Addresses, counts, the channels of literals and the numbers after PV and
// PS are derived here, since a program doesn't hold them.
#include "isa/vliw/listing/printer.h"

#include "isa/vliw/listing/syntax.h"
#include "isa/vliw/listing/trailer.h"
#include "isa/vliw/machine/nesting.h"
#include "isa/vliw/machine/ports.h"
#include "isa/vliw/machine/usage.h"
#include "support/numbers.h"

#include <math.h>

enum { FIRST_CLAUSE_ADDRESS = 32, LOOP_INDENT = 4, MAX_INDENTED_LOOPS = 8, MNEMONIC_COLUMNS = 11 };

typedef struct {
    Text text;
    IntList lines;
    int line, indent;
    int counter; // that bundles and fetches share; negative to leave the numbers out
    VliwLiterals literals;
} ListingPrinter;

static void end_line(ListingPrinter *printer) {
    text_append_char(&printer->text, '\n');
    printer->line++;
}

static void start_instruction(ListingPrinter *printer) {
    ARRAY_PUSH(printer->text.arena, &printer->lines, printer->line);
    for (int i = 0; i < printer->indent; i++)
        text_append_char(&printer->text, ' ');
}

static void print_register(Text *text, int number) {
    if (number < 0)
        text_append(text, "____");
    else if (number >= VLIW_MAX_GPRS && number < VLIW_MAX_GPRS + VLIW_TEMPORARIES)
        text_printf(text, "T%d", VLIW_MAX_GPRS + VLIW_TEMPORARIES - 1 - number);
    else
        text_printf(text, "R%d", number);
}

static void print_literal(ListingPrinter *printer, uint32_t bits) {
    Text *text = &printer->text;
    float value = float_from_bits(bits);
    text_printf(text, "(0x%08X, ", bits);
    if (isnan(value))
        text_append(text, "1.#QNAN");
    else if (isinf(value))
        text_append(text, value < 0 ? "-1.#INF" : "1.#INF");
    else
        text_printf(text, value == truncf(value) && fabsf(value) < 1e10F ? "%.1f" : "%.10g", value);
    int channel = 0;
    while (channel < printer->literals.count && printer->literals.values[channel] != bits)
        channel++;
    text_printf(text, "f).%c", VLIW_SLOT_LETTERS[channel % 4]);
}

static void print_inline(Text *text, const VliwOperand *operand) {
    uint32_t bits = operand->bits;
    if (bits == 0 || bits == float_bits(1))
        text_append(text, bits ? "1.0f" : "0.0f");
    else if (bits == float_bits(0.5F))
        text_append(text, "0.5");
    else if (bits == double_bits(1) >> 32)
        text_append(text, "ALU_SRC_1_DBL_M");
    else if (bits == double_bits(0.5) >> 32)
        text_append(text, "ALU_SRC_0_5_DBL_M");
    else // an integer with its sign bit flipped is not its negative
        text_printf(text, operand->negate ? "(%d)" : "%d", (int32_t)bits);
}

static void print_bare_operand(ListingPrinter *printer, const VliwOperand *operand) {
    Text *text = &printer->text;
    char channel = VLIW_SLOT_LETTERS[operand->channel & 3];
    switch (operand->kind) {
    case OPERAND_NONE:
        text_append(text, "____");
        break;
    case OPERAND_GPR:
    case OPERAND_TEMPORARY:
        text_printf(text, "%c%d%s.%c", operand->kind == OPERAND_GPR ? 'R' : 'T', operand->index,
                    operand->relative ? "[A0.x]" : "", channel);
        break;
    case OPERAND_KCACHE:
        text_printf(text, "KC%d[%d].%c", operand->lock, operand->index, channel);
        break;
    case OPERAND_LITERAL:
        print_literal(printer, operand->bits);
        break;
    case OPERAND_INLINE:
        print_inline(text, operand);
        break;
    case OPERAND_PV:
    case OPERAND_PS:
        text_append(text, operand->kind == OPERAND_PV ? "PV" : "PS");
        if (printer->counter > 0)
            text_printf(text, "%d", printer->counter - 1);
        if (operand->kind == OPERAND_PV)
            text_printf(text, ".%c", channel);
        break;
    case OPERAND_QUEUE:
        text_printf(text, "Q%c%s", 'A' + operand->index, operand->pop ? ".pop" : "");
        break;
    case OPERAND_PARAM:
        text_printf(text, "Param%d.%c", operand->index, channel);
        break;
    }
}

static void print_source(ListingPrinter *printer, const VliwOperand *source) {
    const char *bar = source->absolute ? "|" : "";
    text_append(&printer->text, source->negate ? ",  -" : ",  ");
    text_append(&printer->text, bar);
    print_bare_operand(printer, source);
    text_append(&printer->text, bar);
}

// The words after an instruction's operands stand a little apart from them.
static void print_word(Text *text, bool wanted, const char *word) {
    if (wanted) {
        text_append(text, "  ");
        text_append(text, word);
    }
}

static void print_op_words(Text *text, const VliwAluOp *op) {
    if (op->opcode == VLIW_LDS_WRITE_REL)
        text_printf(text, "  OFFSET(%d)", op->lds_offset_dwords);
    const char *swizzle = vliw_bank_swizzle_name(op->slot, op->bank_swizzle);
    print_word(text, op->bank_swizzle && swizzle, swizzle);
    print_word(text, op->clamp, "CLAMP");
    print_word(text, op->predicate != PREDICATE_OFF,
               op->predicate == PREDICATE_TRUE ? "(p)" : "(!p)");
    print_word(text, op->update_exec_mask, "UPDATE_EXEC_MASK");
    if (op->update_predicate)
        text_append(text, op->update_exec_mask ? " UPDATE_PRED" : "  UPDATE_PRED");
}

static void print_op(ListingPrinter *printer, const VliwAluOp *op) {
    Text *text = &printer->text;
    const char *name = vliw_op_info(op->opcode)->name;
    text_printf(text, "%c: %s%-*s ", VLIW_SLOT_LETTERS[op->slot], name,
                max_int(0, MNEMONIC_COLUMNS - (int)strlen(name)),
                vliw_scale_words.names[op->scale]);
    if (vliw_op_is(op, OP_RETURNS))
        text_append(text, op->opcode == VLIW_LDS_READ2_RET ? "QAB" : "QA");
    else
        print_bare_operand(printer, &op->destination);
    for (int i = 0; i < vliw_source_count(op); i++)
        print_source(printer, &op->sources[i]);
    print_op_words(text, op);
}

static void print_bundle(ListingPrinter *printer, const VliwBundle *bundle) {
    printer->literals = vliw_bundle_literals(bundle);
    for (int i = 0; i < bundle->op_count; i++) {
        start_instruction(printer);
        if (i == 0 && printer->counter >= 0)
            text_printf(&printer->text, "%7d  ", printer->counter);
        else
            text_append(&printer->text, "         ");
        print_op(printer, &bundle->ops[i]);
        end_line(printer);
    }
}

static void print_selected(Text *text, int gpr, const int selects[4]) {
    print_register(text, gpr);
    if (gpr < 0 || (selects[0] == 0 && selects[1] == 1 && selects[2] == 2 && selects[3] == 3))
        return;
    text_append_char(text, '.');
    for (int i = 0; i < 4; i++)
        text_append_char(text, VLIW_SELECT_LETTERS[selects[i] & 7]);
}

// The format is left out where the destination implies it: dwords, up to the last one selected.
static void print_load_format(Text *text, const VliwFetch *fetch) {
    int implied_elements = 1;
    for (int i = 0; i < 4; i++)
        if (fetch->destination_select[i] < SELECT_ZERO)
            implied_elements = max_int(implied_elements, fetch->destination_select[i] + 1);
    if (fetch->element_bytes == 4 && fetch->elements == implied_elements)
        return;
    for (int i = 0; i < fetch->elements; i++)
        text_printf(text, "%s%d", i ? "_" : "  FORMAT(", 8 * fetch->element_bytes);
    text_append_char(text, ')');
    print_word(text, fetch->is_signed, "FORMAT_COMP(SIGNED)");
}

static void print_load(ListingPrinter *printer, const VliwFetch *fetch) {
    Text *text = &printer->text;
    print_register(text, fetch->source_gpr);
    if (fetch->source_gpr >= 0)
        text_printf(text, ".%c", VLIW_SELECT_LETTERS[fetch->source_select[0] & 7]);
    if (fetch->opcode == FETCH_VFETCH)
        text_printf(text, ", fc%d%s", fetch->resource, fetch->indexed_resource ? "+idx0" : "");
    print_load_format(text, fetch);
    if (fetch->opcode == FETCH_VFETCH)
        text_printf(text, "  MEGA(%d)", fetch->element_bytes * fetch->elements);
    if (fetch->offset)
        text_printf(text, "  OFFSET(%d)", fetch->offset);
    if (fetch->opcode == FETCH_VFETCH) {
        end_line(printer);
        text_printf(text, "%*sFETCH_TYPE(NO_INDEX_OFFSET)", printer->indent + 9, "");
    }
}

static void print_texture_fetch(Text *text, const VliwFetch *fetch) {
    print_selected(text, fetch->source_gpr, fetch->source_select);
    text_printf(text, ", t%d%s, s%d", max_int(0, fetch->resource),
                fetch->indexed_resource ? "+idx0" : "", max_int(0, fetch->sampler));
    if (fetch->unnormalized) {
        text_append(text, "  UNNORM(");
        for (int i = 0; i < 4; i++)
            if (fetch->unnormalized >> i & 1)
                text_append_char(text, "XYZW"[i]);
        text_append_char(text, ')');
    }
    for (int i = 0; i < 3; i++)
        if (fetch->texel_offset[i])
            text_printf(text, "  %cOFFSET(%d)", "XYZ"[i], fetch -> texel_offset[i]);
    if (fetch->gather_component)
        text_printf(text, "  COMPONENT(%d)", fetch->gather_component);
}

static void print_fetch(ListingPrinter *printer, const VliwFetch *fetch) {
    Text *text = &printer->text;
    start_instruction(printer);
    text_printf(text, "%7d  %s ", printer->counter, vliw_fetch_words.names[fetch->opcode]);
    print_selected(text, vliw_fetch_writes(fetch).channels ? fetch->destination_gpr : -1,
                   fetch->destination_select);
    text_append(text, ", ");
    if (vliw_fetch_is_load(fetch->opcode))
        print_load(printer, fetch);
    else
        print_texture_fetch(text, fetch);
    end_line(printer);
}

static void print_mask(Text *text, unsigned mask) {
    if (mask == 0 || mask == VLIW_ALL_CHANNELS)
        return;
    text_append_char(text, '.');
    for (int i = 0; i < 4; i++)
        text_append_char(text, mask >> i & 1 ? VLIW_SLOT_LETTERS[i] : '_');
}

static void print_rat_store(Text *text, const VliwCf *cf) {
    const VliwStore *store = &cf->store;
    if (cf->kind == CF_ATOMIC && store->only_reads)
        text_append(text, "MEM_RAT_NOP_RTN_ACK");
    else if (cf->kind == CF_ATOMIC && store->wraps)
        text_printf(text, "%s_%s_UINT%s", vliw_cf_words.names[cf->kind],
                    store->atomic == ATOMIC_ADD ? "INC" : "DEC", store->returns ? "_RTN_ACK" : "");
    else if (cf->kind == CF_ATOMIC)
        text_printf(text, "%s_%s%s", vliw_cf_words.names[cf->kind],
                    vliw_atomic_words.names[store->atomic], store->returns ? "_RTN_ACK" : "");
    else
        text_append(text,
                    store->complete_path ? "MEM_RAT_STORE_RAW" : vliw_cf_words.names[cf->kind]);
    text_printf(text, ": RAT(%d%s)[", store->rat, store->indexed_resource ? "+idx0" : "");
    print_register(text, store->index_gpr);
    text_append_char(text, ']');
    print_mask(text, store->mask);
    text_append(text, ", ");
    print_register(text, store->data_gpr);
    text_append(text, cf->kind == CF_STORE_TYPED ? ",  VPM" : ",  ARRAY_SIZE(4)  MARK  VPM");
}

static void print_scratch_store(Text *text, const VliwStore *store) {
    text_printf(text, "%s%s: DWORD_PTR[%d", vliw_cf_words.names[CF_WRITE_SCRATCH],
                store->index_gpr >= 0 ? "_IND" : "", store->offset_dwords);
    if (store->index_gpr >= 0) {
        text_append_char(text, '+');
        print_register(text, store->index_gpr);
        text_append(text, ".x");
    }
    text_append_char(text, ']');
    print_mask(text, store->mask);
    text_append(text, ", ");
    print_register(text, store->data_gpr);
}

static void print_export(Text *text, const VliwExport *export_) {
    text_printf(text, "EXP%s: %s%d, ", export_->done ? "_DONE" : "",
                vliw_export_words.names[export_->kind],
                export_->kind == OUTPUT_DEPTH ? VLIW_DEPTH_TARGET : export_->location);
    print_selected(text, max_int(0, export_->gpr), export_->select);
}

static void print_clause_header(Text *text, const VliwCf *cf, int address) {
    text_printf(text, "%s: ADDR(%d) CNT(%d)", vliw_cf_words.names[cf->kind], address,
                cf->kind == CF_TEX ? cf->fetches.count : vliw_clause_size(cf));
    for (int i = 0; i < VLIW_KCACHE_LOCKS; i++) {
        const VliwKcacheLock *lock = &cf->locks[i];
        if (lock->count)
            text_printf(text, " KCACHE%d(CB%d:%d-%d)", i, lock->buffer, lock->first,
                        lock->first + lock->count - 1);
    }
}

static void print_control(Text *text, const VliwCf *cf, int index) {
    text_append(text, cf->is_counted ? "LOOP_NO_AL" : vliw_cf_words.names[cf->kind]);
    if ((cf->kind == CF_JUMP || cf->kind == CF_ELSE) && cf->pop_count)
        text_printf(text, " POP_CNT(%d)", cf->pop_count);
    if (cf->kind == CF_LOOP_START || cf->kind == CF_LOOP_END)
        text_printf(text, " i0 %s_JUMP_ADDR(%d)", cf->kind == CF_LOOP_START ? "FAIL" : "PASS",
                    cf->address);
    else if (vliw_cf_has_target(cf->kind))
        text_printf(text, " ADDR(%d)", cf->address);
    else if (cf->kind == CF_POP)
        text_printf(text, " (%d) ADDR(%d)", cf->pop_count, index + 1);
    else if (cf->kind == CF_WAIT_ACK)
        text_append(text, ": Outstanding_acks <= 0");
    else if (cf->kind == CF_NOP || cf->kind == CF_CALL_FS)
        text_append(text, " NO_BARRIER");
}

static void print_cf(ListingPrinter *printer, const VliwCf *cf, int index, int address) {
    Text *text = &printer->text;
    start_instruction(printer);
    text_printf(text, "%02d ", index);
    if (vliw_cf_is_alu(cf->kind) || cf->kind == CF_TEX)
        print_clause_header(text, cf, address);
    else if (cf->kind == CF_WRITE_SCRATCH)
        print_scratch_store(text, &cf->store);
    else if (vliw_cf_is_store(cf->kind))
        print_rat_store(text, cf);
    else if (cf->kind == CF_EXPORT)
        print_export(text, &cf->export_);
    else
        print_control(text, cf, index);
    end_line(printer);
    for (int i = 0; i < cf->bundles.count; i++, printer->counter++)
        print_bundle(printer, &cf->bundles.items[i]);
    for (int i = 0; i < cf->fetches.count; i++, printer->counter++)
        print_fetch(printer, &cf->fetches.items[i]);
}

// After the control-flow instructions come the ALU clauses, and then the fetch clauses.
static int *clause_addresses(Arena *arena, const VliwProgram *program) {
    enum { FETCH_ALIGNMENT = 16 };
    int *addresses = ARENA_ARRAY(arena, int, program->code.count);
    int next = (int)round_up(program->code.count, FIRST_CLAUSE_ADDRESS);
    for (int fetching = 0; fetching <= 1; fetching++) {
        for (int i = 0; i < program->code.count; i++) {
            if ((program->code.items[i].kind == CF_TEX) != fetching)
                continue;
            addresses[i] = next;
            next += vliw_clause_size(&program->code.items[i]);
        }
        next = (int)round_up(next, FETCH_ALIGNMENT);
    }
    return addresses;
}

VliwListing vliw_print(Arena *arena, const VliwProgram *program) {
    ListingPrinter printer = {.text = {.arena = arena}};
    VliwNesting nesting = vliw_nesting(arena, program);
    const int *addresses = clause_addresses(arena, program);
    text_append(&printer.text, "; " VLIW_LISTING_OPENING);
    end_line(&printer);
    for (int i = 0; i < program->code.count; i++) {
        int loops = min_int(nesting.before[i].loops, nesting.before[i + 1].loops);
        printer.indent = LOOP_INDENT * min_int(loops, MAX_INDENTED_LOOPS);
        print_cf(&printer, &program->code.items[i], i, addresses[i]);
    }
    text_append(&printer.text, "END_OF_PROGRAM\n");
    trailer_print(&printer.text, program, vliw_stack_size(program, &nesting));
    return (VliwListing){text_string(&printer.text), printer.lines};
}

const char *vliw_print_bundle(Arena *arena, const VliwBundle *bundle) {
    ListingPrinter printer = {.text = {.arena = arena}, .counter = -1};
    print_bundle(&printer, bundle);
    return text_string(&printer.text);
}

const char *vliw_operand_name(Arena *arena, const VliwOperand *operand) {
    ListingPrinter printer = {.text = {.arena = arena}, .counter = -1};
    print_bare_operand(&printer, operand);
    return text_string(&printer.text);
}

const char *vliw_register_name(Arena *arena, int number) {
    Text text = {.arena = arena};
    print_register(&text, number);
    return text_string(&text);
}
