// LLVM's assembler and disassembler, which feed the decoder.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "isa/gcn/read/listed.h"

// Sets both up. The assembler then refuses the directives that read files or print, in inline
// assembly too.
void gcn_initialize_assembler(void);

bool gcn_llvm_knows_chip(const char *chip);

typedef struct {
    const char *message; // NULL if all went well
    int line;
} AssemblyError;

// These add a kernel's instructions to `code`, each with its line.
AssemblyError gcn_assemble(Arena *arena, const ListedKernel *kernel, MachineCode *code);
AssemblyError gcn_disassemble(Arena *arena, const ListedKernel *kernel, MachineCode *code);

// "scale<float, 4>" for a C++ function's symbol; any other as it is.
const char *gcn_demangle(Arena *arena, const char *symbol);

#ifdef __cplusplus
}
#endif
