// Survives a library's null pointer, so that what it had to say before can still be read.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Returns false if `work` ended in a segmentation fault. Whatever it had allocated is then lost,
// so this is for workers, which end soon after.
bool crash_guard(void (*work)(void *context), void *context);

#ifdef __cplusplus
}
#endif
