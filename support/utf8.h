// Reading UTF-8 that may be damaged.
#pragma once

#include <stdint.h>

// The length of the character that starts at `text`, or 0 if no valid one does.
int utf8_decode(const char *text, uint32_t *code_point);
