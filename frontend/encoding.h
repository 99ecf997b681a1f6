// Text as editors save it, to UTF-8 with \n line endings.
#pragma once

#include "support/text.h"

// Reads UTF-8, UTF-16 and UTF-32, with or without a mark; bytes that are none of those are Latin-1.
// False if the bytes, which a 0 must follow, aren't text.
bool decode_text(const char *bytes, size_t length, Text *text);

void append_utf8(Text *text, unsigned code_point);
