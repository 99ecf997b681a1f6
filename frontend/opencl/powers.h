// As AMD's compilers do, turns pow and pown to a literal 2, 1 or -1 into plain arithmetic.
#pragma once

#include <llvm-c/Types.h>

void simplify_powers(LLVMModuleRef module);
