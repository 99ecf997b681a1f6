// Reads the instructions of a fetch clause: `VFETCH R2.x___, R1.y, fc156  MEGA(4)` and
// `SAMPLE R0, R0.xy0x, t0, s0`.
#include "isa/vliw/listing/draft.h"
#include "isa/vliw/listing/syntax.h"
#include "isa/vliw/machine/usage.h"
#include "support/numbers.h"

#include <stdlib.h>

// These bear on caching or on byte order, and on nothing that is counted or emulated.
static const char *const ignored_settings[] = {
    "MEGA",       "MINI",        "FETCH_TYPE",  "WHOLE_QUAD",
    "NUM_FORMAT", "SRF_MODE",    "ENDIAN_SWAP", "CONST_BUF_NO_STRIDE",
    "UNCACHED",   "FORMAT_COMP", "ELEM_SIZE",   "ARRAY_SIZE",
    NULL};

bool read_selects(LineScanner *scanner, int selects[4]) {
    bool is_written = *scanner->at == '.';
    scanner->at += is_written;
    for (int i = 0; i < 4; i++) {
        int select = is_written ? scan_letter(scanner, VLIW_SELECT_LETTERS) : i;
        if (select == SELECT_ONE + 1 || (select < 0 && i == 0))
            return scan_expected(scanner, "channels such as .xyz_");
        selects[i] = select < 0 ? SELECT_MASKED : select;
    }
    return true;
}

static bool read_selected_register(LineScanner *scanner, int *gpr, int selects[4]) {
    if (!scan_text(scanner, "____"))
        return read_register(scanner, gpr) && read_selects(scanner, selects);
    *gpr = -1;
    for (int i = 0; i < 4; i++)
        selects[i] = SELECT_MASKED;
    return true;
}

static bool read_resource(LineScanner *scanner, const char *prefix, int *number, bool *is_indexed) {
    int index_register;
    if (!scan_require(scanner, ","))
        return false;
    if (!scan_numbered(scanner, prefix, number) || *number > MAX_RESOURCE)
        return scan_expected(
            scanner, arena_printf(scanner->diagnostics->arena, "a resource such as %s0", prefix));
    *is_indexed |= scan_numbered(scanner, "+idx", &index_register);
    return true;
}

// FORMAT(32_32_FLOAT): a size in bits for each element.
static bool read_format(LineScanner *scanner, VliwFetch *fetch) {
    int bits = 0, next_bits = 0, elements = 0;
    for (; scan_numbered(scanner, elements ? "_" : "(", &next_bits); elements++)
        bits = elements == 0 || bits == next_bits ? next_bits : 0;
    if (elements > 4 || (bits != 8 && bits != 16 && bits != 32))
        return scan_error(scanner,
                          "a format is 1 to 4 elements of 8, 16 or 32 bits: FORMAT(16_16)");
    fetch->elements = elements;
    fetch->element_bytes = bits / 8;
    scan_word(scanner);
    return scan_require(scanner, ")");
}

static bool read_unnormalized(LineScanner *scanner, VliwFetch *fetch) {
    for (int channel; (channel = scan_letter(scanner, "xyzw")) >= 0;)
        fetch->unnormalized |= 1U << channel;
    return scan_require(scanner, ")");
}

bool read_fetch_settings(LineScanner *scanner, VliwFetch *fetch) {
    while (scan_peek(scanner)) {
        bool read = true;
        if (scan_text(scanner, "FORMAT_COMP(SIGNED)"))
            fetch->is_signed = true;
        else if (scan_keyword(scanner, "FORMAT"))
            read = read_format(scanner, fetch);
        else if (scan_text(scanner, "UNNORM("))
            read = read_unnormalized(scanner, fetch);
        else if (scan_setting(scanner, "COMPONENT", &fetch->gather_component))
            fetch->gather_component &= 3;
        else
            read =
                scan_setting(scanner, "OFFSET", &fetch->offset) ||
                scan_setting(scanner, "XOFFSET", &fetch->texel_offset[0]) ||
                scan_setting(scanner, "YOFFSET", &fetch->texel_offset[1]) ||
                scan_setting(scanner, "ZOFFSET", &fetch->texel_offset[2]) ||
                scan_any_of(scanner, ignored_settings) ||
                scan_expected(scanner, "a fetch's setting, such as OFFSET(4), or the line's end");
        if (!read)
            return false;
    }
    return true;
}

bool read_fetch(LineScanner *scanner, VliwFetch *fetch) {
    if (!read_selected_register(scanner, &fetch->destination_gpr, fetch->destination_select) ||
        !scan_require(scanner, ","))
        return false;
    fetch->destination_gpr = max_int(0, fetch->destination_gpr);
    LineScanner source = *scanner;
    if (scan_text(&source, "PV") || scan_text(&source, "PS") || scan_text(&source, "KC"))
        return scan_error(
            scanner, "a fetch reads only an R register: constants, PV and PS exist only in ALU "
                     "clauses, so write the value to a register first [memory-operands]");
    if (!read_selected_register(scanner, &fetch->source_gpr, fetch->source_select))
        return false;
    if (vliw_fetch_is_load(fetch->opcode)) {
        fetch->element_bytes = 4;
        fetch->elements = 1;
        for (int i = 0; i < 4; i++)
            if (fetch->destination_select[i] < SELECT_ZERO)
                fetch->elements = max_int(fetch->elements, fetch->destination_select[i] + 1);
    }
    if (fetch->opcode == FETCH_VFETCH) {
        if (!read_resource(scanner, "fc", &fetch->resource, &fetch->indexed_resource))
            return false;
    } else if (fetch->opcode != FETCH_READ_SCRATCH) {
        if (!read_resource(scanner, "t", &fetch->resource, &fetch->indexed_resource) ||
            (scan_peek(scanner) == ',' &&
             !read_resource(scanner, "s", &fetch->sampler, &fetch->indexed_resource)))
            return false;
    }
    return read_fetch_settings(scanner, fetch);
}
