// Splits a file into lines and listings, groups slots into bundles, and hands each instruction to
// the part that reads its kind.
#include "isa/vliw/listing/reader.h"

#include "isa/vliw/listing/draft.h"
#include "isa/vliw/listing/syntax.h"
#include "isa/vliw/machine/usage.h"

#include <ctype.h>
#include <string.h>

enum { MAX_COMPLAINTS = 50, MAX_KERNELS = 10000 };

typedef struct {
    Arena *arena;
    const char *path;
    VliwReads reads;
    Draft draft;
    Diagnostics diagnostics; // the draft's
    bool is_for_older_chip;
    int complaints; // in the listings before it
} ListingReader;

static void start_draft(ListingReader *reader) {
    Arena *arena = reader->arena;
    Kernel *kernel = ARENA_NEW(arena, Kernel);
    VliwProgram *program = ARENA_NEW(arena, VliwProgram);
    kernel->language = LANGUAGE_ISA;
    program->kernel = kernel;
    reader->diagnostics = (Diagnostics){.arena = arena};
    reader->draft = (Draft){.arena = arena,
                            .trailer = {.program = program, .kernel = kernel},
                            .diagnostics = &reader->diagnostics,
                            .number = UNWRITTEN};
}

static bool is_replicated(const VliwBundle *bundle, const VliwAluOp *op) {
    const VliwOpInfo *info = vliw_op_info(op->opcode);
    int copies = 0;
    for (int i = 0; i < bundle->op_count; i++)
        copies += vliw_same_computation(&bundle->ops[i], op);
    return info->vliw5_slots == SLOTS_T && info->vliw4_slots != SLOTS_ANY && copies >= 3;
}

// Only VLIW5 has a t slot; only VLIW4 has END, and spreads t's operations over several slots.
static void detect_arch(VliwRead *read) {
    for (int index = 0; index < read->program->code.count; index++) {
        const VliwCf *cf = &read->program->code.items[index];
        for (const VliwBundle *bundle = cf->bundles.items;
             bundle && bundle <= &ARRAY_LAST(&cf->bundles); bundle++) {
            FOR_EACH_OP (op, bundle) {
                if (op->slot != VLIW_SLOT_T && (read->has_arch || !is_replicated(bundle, op)))
                    continue;
                read->has_arch = true;
                read->arch = op->slot == VLIW_SLOT_T ? ARCH_VLIW5 : ARCH_VLIW4;
                read->arch_location = op->location;
                if (read->arch == ARCH_VLIW5)
                    return;
            }
        }
        if (cf->kind == CF_END && !read->has_arch) {
            read->has_arch = true;
            read->arch = ARCH_VLIW4;
            read->arch_location = cf->location;
        }
    }
}

// A listing that doesn't name its kernel is called after its file.
static const char *default_name(const ListingReader *reader) {
    const char *slash = strrchr(reader->path, '/');
    const char *name = slash ? slash + 1 : reader->path, *dot = strrchr(name, '.');
    name = arena_strndup(reader->arena, name,
                         dot && dot != name ? (size_t)(dot - name) : strlen(name));
    if (reader->reads.count == 0)
        return name;
    return arena_printf(reader->arena, "%s_%d", name, reader->reads.count + 1);
}

static void finish_draft(ListingReader *reader) {
    Draft *draft = &reader->draft;
    Trailer *trailer = &draft->trailer;
    VliwRead read = {.program = trailer->program, .chip = trailer->chip};
    if (read.program->code.count == 0 && !diagnostics_failed(draft->diagnostics))
        return;
    if (!trailer->kernel->name)
        trailer->kernel->name = default_name(reader);
    if (!draft->unreadable && read.program->code.count) {
        trailer->kernel->location = read.program->code.items[0].location;
        draft_complete(draft);
        draft_infer_interface(draft);
        detect_arch(&read);
        read.readable = !draft->unreadable;
    }
    if (trailer->states_arch) {
        read.has_arch = true;
        read.arch = trailer->arch;
        read.arch_location = trailer->kernel->location;
    }
    read.diagnostics = reader->diagnostics;
    reader->complaints += reader->diagnostics.count;
    ARRAY_PUSH(reader->arena, &reader->reads, read);
}

static void next_draft(ListingReader *reader) {
    finish_draft(reader);
    start_draft(reader);
}

// The clause that an operation or a fetch goes in: the last one, or a new one without a header.
static VliwCf *open_clause(Draft *draft, VliwCfKind kind, Location location) {
    VliwProgram *program = draft->trailer.program;
    VliwCfKind last = program->code.count ? ARRAY_LAST(&program->code).kind : CF_NOP;
    if (kind == CF_TEX ? last != CF_TEX : !vliw_cf_is_alu(last))
        draft_add_cf(draft, &(VliwCf){.kind = kind, .location = location},
                     (CfNotes){.label = UNWRITTEN, .count = UNWRITTEN});
    return &ARRAY_LAST(&program->code);
}

static void count_instruction(Draft *draft, int number) {
    draft->previous_number = draft->number;
    draft->number = number == UNWRITTEN ? draft->number + 1 : number;
}

// A number starts a bundle. Without numbers, so does a slot that doesn't come after the last one.
static VliwBundle *open_bundle(Draft *draft, VliwCf *clause, int number, int slot) {
    if (draft->bundle_is_open) {
        VliwBundle *last = &ARRAY_LAST(&clause->bundles);
        bool follows = last->op_count == 0 || slot > last->ops[last->op_count - 1].slot;
        if (number == UNWRITTEN ? draft->bundle_is_numbered || follows
                                : number == draft->number && follows)
            return last;
    }
    count_instruction(draft, number);
    if (clause->bundles.count == 0)
        draft->previous_number = UNWRITTEN; // the checker says why nothing is forwarded here
    draft->bundle_is_open = true;
    draft->bundle_is_numbered = number != UNWRITTEN;
    memset(draft->literals, 0, sizeof draft->literals);
    ARRAY_PUSH(draft->arena, &clause->bundles, (VliwBundle){0});
    return &ARRAY_LAST(&clause->bundles);
}

static bool read_slot(Draft *draft, LineScanner *scanner, int number, VliwAluOp *op) {
    VliwBundle *bundle =
        open_bundle(draft, open_clause(draft, CF_ALU, op->location), number, op->slot);
    if (bundle->op_count == VLIW_MAX_WRITTEN_OPS)
        return scan_error(scanner,
                          "a bundle holds at most %d operations; a number starts the next "
                          "one [slots]",
                          VLIW_MAX_SLOTS);
    if (!read_alu_op(draft, scanner, op))
        return false;
    if (bundle->op_count % VLIW_MAX_SLOTS == 0) {
        VliwAluOp *larger = ARENA_ARRAY(draft->arena, VliwAluOp, bundle->op_count + VLIW_MAX_SLOTS);
        for (int i = 0; i < bundle->op_count; i++)
            larger[i] = bundle->ops[i];
        bundle->ops = larger;
    }
    int place = bundle->op_count++;
    for (; place > 0 && bundle->ops[place - 1].slot > op->slot; place--)
        bundle->ops[place] = bundle->ops[place - 1];
    bundle->ops[place] = *op;
    return true;
}

static int scan_slot(LineScanner *scanner) {
    scan_peek(scanner);
    LineScanner ahead = *scanner;
    int slot = scan_letter(&ahead, VLIW_SLOT_LETTERS);
    if (slot < 0 || !scan_text(&ahead, ":"))
        return -1;
    *scanner = ahead;
    return slot;
}

static int scan_label(LineScanner *scanner) {
    int number = UNWRITTEN;
    if (isdigit((unsigned char)scan_peek(scanner)) && scan_integer(scanner, &number))
        scan_text(scanner, ":");
    return number;
}

static bool read_instruction(Draft *draft, LineScanner *scanner) {
    int number = scan_label(scanner);
    Location location = scan_location(scanner);
    int slot = scan_slot(scanner);
    if (slot >= 0)
        return read_slot(draft, scanner, number, &(VliwAluOp){.slot = slot, .location = location});
    LineScanner after = *scanner;
    ListingWord word = scan_word(&after);
    if (is_control_word(word.text))
        return read_control(draft, scanner, number);
    int fetch_opcode = vocabulary_find(&vliw_fetch_words, word.text);
    if (fetch_opcode >= 0) {
        VliwCf *clause = open_clause(draft, CF_TEX, location);
        count_instruction(draft, number);
        ARRAY_PUSH(draft->arena, &clause->fetches,
                   (VliwFetch){.opcode = fetch_opcode, .location = location});
        return read_fetch(&after, &ARRAY_LAST(&clause->fetches));
    }
    if (vliw_opcode_find(word.text) >= 0)
        return scan_error(scanner, "%s needs a slot: put x:, y:, z:, w: or t: before it",
                          word.text);
    VliwProgram *program = draft->trailer.program;
    if (number == UNWRITTEN && program->code.count && ARRAY_LAST(&program->code).fetches.count)
        return read_fetch_settings(scanner, &ARRAY_LAST(&ARRAY_LAST(&program->code).fetches));
    return scan_expected(scanner,
                         "a slot (x:, y:, z:, w: or t:), a fetch or a control-flow instruction");
}

static bool names_a_register(LineScanner scanner) {
    for (int number; scan_peek(&scanner);) {
        if (scan_numbered(&scanner, "R", &number) && strchr(".,]", *scanner.at)) // or the end
            return true;
        if (!*scan_word(&scanner).text && *scanner.at)
            scanner.at++;
    }
    return false;
}

// Between listings, tells their first lines, mistyped or not, from the prose and tables of a
// report.
static bool starts_listing(LineScanner scanner) {
    int number = scan_label(&scanner), setting;
    LineScanner start = scanner;
    if (scan_slot(&scanner) >= 0)
        return number != UNWRITTEN || vliw_opcode_find(scan_word(&scanner).text) >= 0 ||
               names_a_register(start);
    ListingWord word = scan_word(&scanner);
    bool is_control = is_control_word(word.text);
    if (is_control && number == 0)
        return true;
    if (is_control && number == UNWRITTEN && isupper((unsigned char)word.text[1])) {
        scan_text(&scanner, ":");
        if (!scan_peek(&scanner) || scan_setting(&scanner, "ADDR", &setting) ||
            scan_setting(&scanner, "CNT", &setting) || scan_numbered(&scanner, "KCACHE", &setting))
            return true;
    }
    bool is_known = is_control || vliw_opcode_find(word.text) >= 0 ||
                    vocabulary_find(&vliw_fetch_words, word.text) >= 0;
    return (is_known || (number == 0 && *word.text)) && names_a_register(start);
}

// Their listings look like Evergreen's, and differ only in a few words.
static bool refuse_older_chip(ListingReader *reader, LineScanner scanner) {
    while (scan_peek(&scanner)) {
        LineScanner start = scanner;
        ListingWord word = scan_word(&scanner);
        scanner.at += !*word.text;
        if (!vliw_is_before_evergreen(word.text))
            continue;
        reader->is_for_older_chip = reader->draft.unreadable = true;
        reader->diagnostics.count = 0; // the earlier ones may well have the same cause
        scan_error(
            &start,
            "%s shows that this listing is for R600 or R700 (Radeon HD 2000 to 4000), and only "
            "those for Evergreen (HD 5000) and later can be read",
            word.text);
        return true;
    }
    return false;
}

static void read_code(ListingReader *reader, LineScanner *scanner) {
    Draft *draft = &reader->draft;
    bool is_inside = draft->trailer.program->code.count > 0 && !draft->ended;
    LineScanner ending = *scanner;
    scan_label(&ending);
    if (scan_keyword(&ending, "END_OF_PROGRAM")) {
        draft->ended = draft->ended || is_inside;
    } else if (is_inside || starts_listing(*scanner)) {
        if (draft->ended)
            next_draft(reader);
        LineScanner line = *scanner;
        if (!read_instruction(draft, scanner) && !refuse_older_chip(reader, line))
            draft->unreadable = true;
    } else if (draft->ended && scan_peek(scanner) != '.') {
        trailer_read(reader->arena, &draft->trailer, scanner); // AMD's keys may be no comments
    }
}

static void read_comment(ListingReader *reader, LineScanner *scanner) {
    Draft *draft = &reader->draft;
    bool has_code = draft->trailer.program->code.count > 0;
    LineScanner ahead = *scanner, comment = *scanner;
    if (!has_code && strstr(scanner->at, ".target gfx")) {
        start_draft(reader); // a report also holds listings for later chips, which are passed over
        return;
    }
    bool opens = scan_peek(scanner) == '-' && strstr(scanner->at, "- Disassembly -");
    if (has_code && (opens || (scan_keyword(&ahead, ".kernel") && draft->trailer.kernel->name)))
        next_draft(reader);
    int complaints = draft->diagnostics->count;
    trailer_read(reader->arena, &draft->trailer, scanner);
    if (draft->diagnostics->count > complaints && !refuse_older_chip(reader, comment))
        draft->unreadable = true;
}

// Multi2Sim ends no listing, and opens each with: ** Disassembly for '__kernel NAME'
static void read_banner(ListingReader *reader, LineScanner *scanner) {
    if (!scan_text(scanner, "Disassembly for '"))
        return;
    if (reader->draft.trailer.program->code.count > 0)
        next_draft(reader);
    scan_keyword(scanner, "__kernel");
    if (scan_peek(scanner) != '\'')
        reader->draft.trailer.kernel->name =
            arena_strndup(reader->arena, scanner->at, strcspn(scanner->at, "'"));
}

static void read_line(ListingReader *reader, char *line, int line_number) {
    LineScanner scanner = {line, line, {reader->path, line_number, 0}, &reader->diagnostics};
    char *comment = line + strcspn(line, ";"), *slashes = strstr(line, "//");
    bool is_blank = !scan_peek(&scanner);
    bool holds_directive = *comment == ';' && comment == scanner.at;
    *(slashes && slashes < comment ? slashes : comment) = '\0';
    if (holds_directive) {
        scanner.at = comment + 1;
        read_comment(reader, &scanner);
    } else if (scan_text(&scanner, "**")) {
        read_banner(reader, &scanner);
    } else if (scan_peek(&scanner)) {
        read_code(reader, &scanner);
    } else if (is_blank && !reader->draft.bundle_is_numbered) {
        reader->draft.bundle_is_open = false;
    }
}

VliwReads vliw_read(Arena *arena, const SourceFile *file) {
    ListingReader reader = {.arena = arena, .path = arena_strdup(arena, file->path)};
    Arena *scratch = arena_create();
    char *line = arena_strndup(scratch, file->text, file->length);
    const char *end = line + file->length;
    start_draft(&reader);
    for (int line_number = 1; line < end && !reader.is_for_older_chip; line_number++) {
        size_t length = strcspn(line, "\n");
        line[length] = '\0';
        read_line(&reader, line, line_number);
        line += length + 1;
        bool is_hopeless = reader.complaints + reader.diagnostics.count >= MAX_COMPLAINTS &&
                           reader.draft.unreadable;
        if (is_hopeless || reader.reads.count >= MAX_KERNELS) {
            Location location = {reader.path, line_number, 0};
            diagnose(&reader.diagnostics, is_hopeless ? DIAGNOSTIC_ERROR : DIAGNOSTIC_LIMIT,
                     location, "too many %s; the rest of the file was not read",
                     is_hopeless ? "errors" : "kernels");
            reader.draft.unreadable = true;
            break;
        }
    }
    finish_draft(&reader);
    arena_destroy(scratch);
    return reader.reads;
}
