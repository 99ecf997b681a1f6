// The card and its kernels, in the terms that the layer passes on to the program.
#pragma once

#include "layer/protocol.h"
#include "results/analysis.h"

// `launch` has what the command line says of the host's costs.
CardFacts card_facts(const Gpu *gpu, const Launch *launch, bool executes);

// All but the id.
KernelFacts kernel_facts_of(const Program *program);

// Kernels that have the names, the numbers of arguments and the group sizes of the module's.
const char *kernel_stubs(Arena *arena, const Module *module);

// Whether the card takes groups of this size, or leaves them to the driver if it is zero.
bool group_is_allowed(const Kernel *kernel, const KernelFacts *facts, const int64_t local[3]);
