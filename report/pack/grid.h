// A VLIW program as a grid of bundles by slots, with the reason for every empty one. The terminal
// and the HTML report both draw it.
#pragma once

#include "isa/vliw/machine/machine.h"

// A cell is known by its place: its row times VLIW_MAX_SLOTS, plus its slot.
typedef struct {
    const VliwAluOp *op;     // NULL if the slot is empty
    VliwWhy why;             // it is empty
    int first;               // the place of the operation's first slot
    const char *name;        // "MUL_e/2"
    const char *sources;     // "↑x, R0.y, 0.5"
    const char *destination; // "" if the result is only forwarded
    bool critical, forwarded;
    IntList inputs; // the places of the operations whose results it reads
} GridCell;

// An operation that was ready for a bundle, and went into a later one.
typedef struct {
    int place;
    VliwWhy why;
} GridWaiting;

typedef struct {
    int number;          // as in the listing, which counts fetches too
    const char *before;  // what runs between the last bundle and this one, if a clause starts here
    bool is_interrupted; // by more than the start of a clause
    GridCell cells[VLIW_MAX_SLOTS];
    ARRAY(GridWaiting) waiting;
} GridRow;

typedef struct {
    const VliwProgram *program;
    int slots; // in a bundle
    ARRAY(GridRow) rows;
    int filled, empty[WHY_COUNT];
} SlotGrid;

SlotGrid *grid_build(Arena *arena, const VliwProgram *program);

static inline GridCell *grid_cell(const SlotGrid *grid, int place) {
    return &grid->rows.items[place / VLIW_MAX_SLOTS].cells[place % VLIW_MAX_SLOTS];
}

static inline int grid_place(int row, int slot) {
    return row * VLIW_MAX_SLOTS + slot;
}

// The listing's number for the bundle that holds a place.
static inline int grid_bundle_number(const SlotGrid *grid, int place) {
    return grid->rows.items[place / VLIW_MAX_SLOTS].number;
}

static inline char grid_slot_letter(int slot) {
    return "xyzwt"[slot];
}
