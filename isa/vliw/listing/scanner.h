// A cursor over one line of a listing. Spaces are skipped before everything, case never matters,
// and a function that doesn't find what it looks for leaves the cursor where it was.
#pragma once

#include "support/diagnostics.h"

#include <stdint.h>

// No number in a listing but a literal is larger, so that sums of a few can't overflow.
enum { SCAN_MAX_NUMBER = 1 << 24 };

typedef struct {
    const char *line; // ends with a 0
    const char *at;
    Location location; // of the line
    Diagnostics *diagnostics;
} LineScanner;

// Letters, digits and underscores. A longer word is cut short.
typedef struct {
    char text[64];
} ListingWord;

// The next character, or 0 at the line's end.
char scan_peek(LineScanner *scanner);

bool scan_text(LineScanner *scanner, const char *text);

// As scan_text(), where no letter or digit follows.
bool scan_keyword(LineScanner *scanner, const char *keyword);

// Empty if there is none.
ListingWord scan_word(LineScanner *scanner);

// Decimal or 0x hexadecimal, with a sign or without.
bool scan_integer(LineScanner *scanner, int *value);

// `prefix` with digits right after it: R12, fc156.
bool scan_numbered(LineScanner *scanner, const char *prefix, int *number);

// `name`, and an integer in brackets: ADDR(32).
bool scan_setting(LineScanner *scanner, const char *name, int *value);

// The letter's place in `letters`, or -1.
int scan_letter(LineScanner *scanner, const char *letters);

// Passes over any one of the words, with what it has in brackets. NULL ends the list.
bool scan_any_of(LineScanner *scanner, const char *const *words);

Location scan_location(LineScanner *scanner);

// These report an error at the cursor, and return false.
bool scan_error(LineScanner *scanner, const char *format, ...) PRINTF_LIKE(2, 3);
bool scan_expected(LineScanner *scanner, const char *what);

// scan_text(), with an error if it isn't there.
bool scan_require(LineScanner *scanner, const char *text);
