// A program while it is being read, and the parts of the reader that work on it.
#pragma once

#include "isa/vliw/listing/trailer.h"

enum {
    UNWRITTEN = -1, // a number, an address or a swizzle that the listing leaves out
    MAX_RESOURCE = 65535,
};

// What the listing says of a control-flow instruction, beyond what the program keeps.
typedef struct {
    int label; // its number
    int count; // CNT
    bool has_header;
} CfNotes;

typedef struct {
    Arena *arena;
    Trailer trailer;      // holds the program and the kernel
    ARRAY(CfNotes) notes; // one for each control-flow instruction
    Diagnostics *diagnostics;
    bool ended, unreadable;

    int number, previous_number; // of the last two bundles or fetches
    bool bundle_is_open, bundle_is_numbered;
    VliwOperand literals[VLIW_MAX_LITERALS]; // the open bundle's, by the channel that they name
} Draft;

// Each of these reads the rest of a line, and returns false after an error of syntax.
bool read_alu_op(Draft *draft, LineScanner *scanner, VliwAluOp *op);
bool read_fetch(LineScanner *scanner, VliwFetch *fetch);
bool read_fetch_settings(LineScanner *scanner, VliwFetch *fetch);
bool read_control(Draft *draft, LineScanner *scanner, int label);

// Whether a word names a control-flow instruction.
bool is_control_word(const char *word);

// R5 or T1, as the hardware's number.
bool read_register(LineScanner *scanner, int *number);

// An optional ".xy0_".
bool read_selects(LineScanner *scanner, int selects[4]);

void draft_add_cf(Draft *draft, const VliwCf *cf, CfNotes notes);

// Marks the program as one that can only be counted, for the first such reason.
void draft_set_opaque(Draft *draft, Location location, const char *what);

// Supplies what was left out: clause breaks, constant windows, addresses and swizzles.
void draft_complete(Draft *draft);

// Supplies the stage, and an argument or a varying for whatever the trailer didn't declare.
void draft_infer_interface(Draft *draft);
