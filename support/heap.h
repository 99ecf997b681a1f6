// Tuning of malloc for a process that is about to compile.
#pragma once

// Has the next few MiB of the heap come in huge pages, and keeps freed memory for reuse. A small
// compile spends a quarter of its time on page faults otherwise. Call it after forking: a fork
// would share the huge pages, and the first write would break them up.
void heap_prepare_for_compiling(void);
