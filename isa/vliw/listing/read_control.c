// Reads control-flow instructions: clause headers, jumps and loops, stores and exports.
#include "isa/vliw/listing/draft.h"
#include "isa/vliw/listing/syntax.h"
#include "isa/vliw/machine/nesting.h"
#include "isa/vliw/machine/usage.h"
#include "support/numbers.h"

#include <ctype.h>
#include <strings.h>

enum { MAX_BURST = 16, MAX_EXPORT_TARGET = 63 };

// These order or pace the hardware's work, and bear on nothing that is counted or emulated.
static const char *const ignored_settings[] = {
    "NO_BARRIER", "VALID_PIX",      "WHOLE_QUAD", "WHOLE_QUAD_MODE", "VPM", "MARK", "ARRAY_SIZE",
    "ELEM_SIZE",  "USES_WATERFALL", "CND",        "CF_CONST",        NULL};

static bool has_prefix(const char *word, const char *prefix) {
    return strncasecmp(word, prefix, strlen(prefix)) == 0;
}

static bool is_export_word(const char *word) {
    return strcasecmp(word, "EXP") == 0 || strcasecmp(word, "EXP_DONE") == 0;
}

static bool is_scratch_word(const char *word) {
    return has_prefix(word, vliw_cf_words.names[CF_WRITE_SCRATCH]);
}

bool is_control_word(const char *word) {
    return vliw_cf_find(word) >= 0 || has_prefix(word, "MEM_RAT") || is_scratch_word(word) ||
           is_export_word(word);
}

void draft_add_cf(Draft *draft, const VliwCf *cf, CfNotes notes) {
    ARRAY_PUSH(draft->arena, &draft->trailer.program->code, *cf);
    ARRAY_PUSH(draft->arena, &draft->notes, notes);
    draft->bundle_is_open = false;
}

void draft_set_opaque(Draft *draft, Location location, const char *what) {
    VliwProgram *program = draft->trailer.program;
    if (!program->opaque) {
        program->opaque = what;
        program->opaque_location = location;
    }
}

// KCACHE0(CB1:0-15), after its first word.
static bool read_lock(LineScanner *scanner, int index, VliwCf *cf) {
    VliwKcacheLock lock;
    int last;
    if (index >= VLIW_KCACHE_LOCKS)
        return scan_error(scanner,
                          "a clause locks at most %d windows of constants, KCACHE0 to "
                          "KCACHE%d [constant-windows]",
                          VLIW_KCACHE_LOCKS, VLIW_KCACHE_LOCKS - 1);
    if (!scan_text(scanner, "(") || !scan_numbered(scanner, "CB", &lock.buffer) ||
        !scan_numbered(scanner, ":", &lock.first) || !scan_numbered(scanner, "-", &last) ||
        !scan_text(scanner, ")") || last < lock.first)
        return scan_expected(scanner, "a window of constants, as in KCACHE0(CB1:0-15)");
    lock.count = last - lock.first + 1;
    cf->locks[index] = lock;
    return true;
}

static bool read_address(LineScanner *scanner, int *address) {
    return scan_setting(scanner, "ADDR", address) ||
           scan_setting(scanner, "FAIL_JUMP_ADDR", address) ||
           scan_setting(scanner, "PASS_JUMP_ADDR", address);
}

static bool read_settings(LineScanner *scanner, VliwCf *cf, CfNotes *notes, int *burst) {
    while (scan_peek(scanner)) {
        LineScanner before = *scanner;
        int number = 0;
        if (scan_numbered(scanner, "KCACHE", &number)) {
            if (!read_lock(scanner, number, cf))
                return false;
        } else if (read_address(scanner, &number)) {
            cf->address = number;
        } else if (scan_setting(scanner, "CNT", &number)) {
            notes->count = number;
        } else if (scan_setting(scanner, "POP_CNT", &number) ||
                   scan_setting(scanner, "", &number)) {
            cf->pop_count = number;
        } else if (scan_setting(scanner, "BRSTCNT", &number)) {
            *burst = min_int(number, MAX_BURST - 1);
        } else if (!scan_text(scanner, ",") && !scan_any_of(scanner, ignored_settings) &&
                   !scan_numbered(scanner, "i", &number)) {
            return scan_expected(scanner, "a setting such as ADDR(4), or the line's end");
        }
        if (number < 0)
            return scan_error(&before, "this number can't be negative");
    }
    return true;
}

static bool read_mask_and_data(LineScanner *scanner, VliwStore *store) {
    int selects[4];
    LineScanner before = *scanner;
    if (!read_selects(scanner, selects))
        return false;
    for (int channel = 0; channel < 4; channel++) {
        if (selects[channel] == channel)
            store->mask |= 1U << channel;
        else if (selects[channel] != SELECT_MASKED)
            return scan_error(&before,
                              "a store has a mask and no swizzle: each channel goes to its "
                              "own place, as in .x_z_, so move the values first [memory-operands]");
    }
    if (!store->mask)
        return scan_error(&before, "this mask leaves nothing to store");
    return scan_require(scanner, ",") && read_register(scanner, &store->data_gpr);
}

// The instruction's name after MEM_RAT, in any of the spellings that add words around it.
static bool read_rat_name(LineScanner *scanner, VliwCf *cf) {
    VliwStore *store = &cf->store;
    bool is_cacheless = scan_text(scanner, "_CACHELESS");
    scan_text(scanner, "_EXPORT_RAT_INST");
    scan_text(scanner, "_ATOMIC");
    if (!scan_text(scanner, "_") || scan_text(scanner, "STORE_TYPED")) {
        cf->kind = CF_STORE_TYPED;
    } else if (scan_text(scanner, "STORE_RAW") || scan_text(scanner, "STORE_DWORD")) {
        cf->kind = CF_STORE_RAW;
        store->complete_path = !is_cacheless;
    } else if (scan_text(scanner, "MSKOR")) {
        cf->kind = CF_STORE_MASKED;
    } else if (scan_text(scanner, "INC_UINT") || scan_text(scanner, "DEC_UINT")) {
        cf->kind = CF_ATOMIC;
        store->atomic =
            has_prefix(scanner->at - strlen("INC_UINT"), "INC") ? ATOMIC_ADD : ATOMIC_SUBTRACT;
        store->wraps = true;
        store->returns = scan_text(scanner, "_RTN");
    } else {
        int atomic = 0;
        store->only_reads = scan_text(scanner, "NOP");
        while (!store->only_reads && !scan_text(scanner, vliw_atomic_words.names[atomic]))
            if (++atomic == vliw_atomic_words.count)
                return scan_expected(scanner,
                                     "a kind of store or atomic, such as STORE_RAW or ADD");
        cf->kind = CF_ATOMIC;
        store->atomic = atomic;
        store->returns = scan_text(scanner, "_RTN");
    }
    if (*scanner->at == '_')
        scan_word(scanner);
    return true;
}

// MEM_RAT_STORE_TYPED: RAT(0)[R0].xy__, R2
static bool read_rat_store(LineScanner *scanner, VliwCf *cf) {
    VliwStore *store = &cf->store;
    int index_register;
    if (!scan_text(scanner, "MEM_RAT") || !read_rat_name(scanner, cf))
        return false;
    scan_text(scanner, ":");
    if (!scan_numbered(scanner, "RAT(", &store->rat))
        return scan_expected(scanner, "where to store, as in RAT(0)[R1]");
    store->indexed_resource = scan_numbered(scanner, "+idx", &index_register);
    return scan_require(scanner, ")") && scan_require(scanner, "[") &&
           read_register(scanner, &store->index_gpr) && scan_require(scanner, "]") &&
           read_mask_and_data(scanner, store);
}

// DWORD_PTR[4+R1.x].xy__, R0. AMD's VEC_PTR counts whole registers.
static bool read_scratch_store(Draft *draft, LineScanner *scanner, VliwCf *cf) {
    VliwStore *store = &cf->store;
    cf->kind = CF_WRITE_SCRATCH;
    store->index_gpr = -1;
    if (scan_numbered(scanner, "VEC_PTR[", &store->offset_dwords))
        draft_set_opaque(draft, cf->location, "VEC_PTR");
    else if (!scan_numbered(scanner, "DWORD_PTR[", &store->offset_dwords))
        return scan_expected(scanner, "where to store, as in DWORD_PTR[4+R1.x]");
    if (scan_text(scanner, "+") && !read_register(scanner, &store->index_gpr))
        return false;
    scan_text(scanner, ".x");
    return scan_require(scanner, "]") && read_mask_and_data(scanner, store);
}

// PIX0, R2.xyz1
static bool read_export(LineScanner *scanner, VliwCf *cf) {
    VliwExport *export_ = &cf->export_;
    cf->kind = CF_EXPORT;
    while (!scan_numbered(scanner, vliw_export_words.names[export_->kind], &export_->location))
        if ((int)++export_->kind == vliw_export_words.count)
            return scan_expected(scanner, "an export's target: PIX0, POS0 or PARAM0");
    if (export_->location > MAX_EXPORT_TARGET)
        return scan_error(scanner, "export targets go up to %d", MAX_EXPORT_TARGET);
    if (export_->kind == OUTPUT_COLOUR && export_->location == VLIW_DEPTH_TARGET) {
        export_->kind = OUTPUT_DEPTH;
        export_->location = 0;
    }
    return scan_require(scanner, ",") && read_register(scanner, &export_->gpr) &&
           read_selects(scanner, export_->select);
}

static bool read_operands(Draft *draft, LineScanner *scanner, VliwCf *cf) {
    LineScanner before = *scanner;
    ListingWord word = scan_word(scanner);
    if (has_prefix(word.text, "MEM_RAT")) {
        *scanner = before;
        return read_rat_store(scanner, cf);
    }
    scan_text(scanner, ":");
    if (is_scratch_word(word.text))
        return read_scratch_store(draft, scanner, cf);
    if (is_export_word(word.text)) {
        cf->export_.done = strcasecmp(word.text, "EXP") != 0;
        return read_export(scanner, cf);
    }
    cf->kind = vliw_cf_find(word.text);
    cf->pop_count = cf->kind == CF_POP;
    cf->is_counted = vliw_is_counted_loop(word.text);
    if (cf->is_counted)
        draft_set_opaque(draft, cf->location, "LOOP_NO_AL, whose count it doesn't give,");
    if (cf->kind == CF_WAIT_ACK)
        scanner->at += strlen(scanner->at);
    return true;
}

bool read_control(Draft *draft, LineScanner *scanner, int label) {
    VliwCf cf = {.location = scan_location(scanner), .address = UNWRITTEN};
    CfNotes notes = {.label = label, .count = UNWRITTEN, .has_header = true};
    int burst = 0;
    if (!read_operands(draft, scanner, &cf) || !read_settings(scanner, &cf, &notes, &burst))
        return false;
    if (burst && cf.kind != CF_EXPORT)
        return scan_error(scanner, "BRSTCNT is supported on exports only");
    if (!vliw_cf_has_target(cf.kind))
        cf.address = 0;
    // A burst exports the registers that follow to the targets that follow.
    bool done = cf.export_.done;
    for (int i = 0; i <= burst; i++, cf.export_.gpr++, cf.export_.location++) {
        cf.export_.done = done && i == burst;
        draft_add_cf(draft, &cf, notes);
        notes.label = UNWRITTEN;
    }
    return true;
}
