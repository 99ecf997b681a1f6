// One kernel's instructions as the decoder gives them, whether LLVM's code generator, its assembler
// or its disassembler made them.
#pragma once

#include "support/diagnostics.h"

#include <stdint.h>

enum { FIRST_AGPR = 256, VECTOR_REGISTER_COUNT = 512 }; // the VGPRs, then CDNA's AGPRs

typedef struct {
    uint64_t words[VECTOR_REGISTER_COUNT / 64];
} VectorRegisters;

typedef struct {
    const char *text; // as LLVM prints it
    unsigned opcode;  // LLVM's number
    VectorRegisters reads, writes;
    bool has_result;
    int data_registers; // in its first vector operand
    int sgprs_reached;  // one more than the highest that it names
    int64_t first_immediate, last_immediate;
    const char *label; // that an operand names, or NULL

    Location location;
    uint64_t address;  // where it was decoded from bytes
    bool starts_block; // known to, although no label or branch may show it
    bool is_spill;     // or a reload
    bool is_inline_assembly;
} MachineInstruction;

typedef struct {
    const char *name;
    int instruction; // the one that follows it
} MachineLabel;

typedef enum {
    RESOURCE_VGPRS,
    RESOURCE_AGPRS,
    RESOURCE_SGPRS,
    RESOURCE_SCRATCH_BYTES,
    RESOURCE_LDS_BYTES,
    RESOURCE_COUNT,
} ResourceKind;

typedef struct {
    bool is_known;
    int amount;
} StatedAmount;

typedef struct {
    ARRAY(MachineInstruction) instructions;
    ARRAY(MachineLabel) labels; // in order
    StatedAmount resources[RESOURCE_COUNT];
} MachineCode;
