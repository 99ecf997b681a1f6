// A small compile spends a third of its time on page faults, most of which huge pages save. Where
// the system has none, nothing changes.
#pragma once

// Has the next few MiB of the heap come in huge pages, and keeps freed memory for reuse. Call it
// after forking: a fork would share the huge pages, and the first write would break them up.
void huge_pages_for_heap(void);

// Copies the program's code into huge pages, which a fork inherits ready for use; a file's pages it
// must map again one by one. The copy pays only in a process that forks for each small compile.
void huge_pages_for_code(void);
