// The words of a listing, which the printer and the reader share.
#pragma once

#include "isa/vliw/machine/machine.h"

#define VLIW_LISTING_OPENING "-------- Disassembly --------------------"
#define VLIW_SLOT_LETTERS "xyzwt"
#define VLIW_SELECT_LETTERS "xyzw01?_"

// Depth is exported as this colour target.
enum { VLIW_DEPTH_TARGET = 61 };

// Names by the value of an enum. An entry may be NULL.
typedef struct {
    const char *const *names;
    int count;
} Vocabulary;

extern const Vocabulary vliw_cf_words;       // VliwCfKind
extern const Vocabulary vliw_fetch_words;    // VliwFetchOpcode
extern const Vocabulary vliw_atomic_words;   // NeutralAtomic
extern const Vocabulary vliw_scale_words;    // VliwScale
extern const Vocabulary vliw_export_words;   // OutputKind, as an export's target
extern const Vocabulary vliw_output_words;   // OutputKind, in the trailer
extern const Vocabulary vliw_stage_words;    // Stage
extern const Vocabulary vliw_argument_words; // ArgumentKind
extern const Vocabulary vliw_scalar_words;   // Scalar
extern const Vocabulary vliw_shape_words;    // ImageShape

// The value that a word stands for, whatever its case, or -1.
int vocabulary_find(const Vocabulary *vocabulary, const char *word);

// The operation of that name, as AMD's listings or as its manuals spell it, or -1.
int vliw_opcode_find(const char *word);

// The control-flow instruction of that name, or -1. Stores and exports have many names, and aren't
// found here.
int vliw_cf_find(const char *word);

bool vliw_is_counted_loop(const char *word);

// Whether only R600 and R700 have it: an instruction that Evergreen dropped, or C0, C1... of the
// constant file.
bool vliw_is_before_evergreen(const char *word);
