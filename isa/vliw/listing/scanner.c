#include "isa/vliw/listing/scanner.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static bool is_digit(char character) {
    return isdigit((unsigned char)character);
}

char scan_peek(LineScanner *scanner) {
    // Listings that were copied from a web page are indented with no-break spaces.
    static const char no_break_space[] = "\xC2\xA0";
    for (;;) {
        if (isspace((unsigned char)*scanner->at))
            scanner->at++;
        else if (*scanner->at == no_break_space[0] && starts_with(scanner->at, no_break_space))
            scanner->at += strlen(no_break_space);
        else
            return *scanner->at;
    }
}

bool scan_text(LineScanner *scanner, const char *text) {
    if (tolower((unsigned char)scan_peek(scanner)) != tolower((unsigned char)*text))
        return false;
    size_t length = strlen(text);
    if (strncasecmp(scanner->at, text, length) != 0)
        return false;
    scanner->at += length;
    return true;
}

bool scan_keyword(LineScanner *scanner, const char *keyword) {
    LineScanner ahead = *scanner;
    if (!scan_text(&ahead, keyword) || is_word_character(*ahead.at))
        return false;
    *scanner = ahead;
    return true;
}

ListingWord scan_word(LineScanner *scanner) {
    ListingWord word = {{0}};
    scan_peek(scanner);
    for (size_t length = 0; is_word_character(*scanner->at); scanner->at++)
        if (length + 1 < sizeof word.text)
            word.text[length++] = *scanner->at;
    return word;
}

bool scan_integer(LineScanner *scanner, int *value) {
    char first = scan_peek(scanner);
    const char *digits = scanner->at + (first == '-' || first == '+');
    if (!is_digit(*digits))
        return false;
    char *end;
    long number = strtol(scanner->at, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
    if (number > SCAN_MAX_NUMBER || number < -SCAN_MAX_NUMBER)
        return false;
    *value = (int)number;
    scanner->at = end;
    return true;
}

bool scan_numbered(LineScanner *scanner, const char *prefix, int *number) {
    LineScanner ahead = *scanner;
    if (!scan_text(&ahead, prefix) || !is_digit(*ahead.at) || !scan_integer(&ahead, number))
        return false;
    *scanner = ahead;
    return true;
}

bool scan_setting(LineScanner *scanner, const char *name, int *value) {
    LineScanner ahead = *scanner;
    int number;
    if ((*name && !scan_text(&ahead, name)) || !scan_text(&ahead, "(") ||
        !scan_integer(&ahead, &number) || !scan_text(&ahead, ")"))
        return false;
    *scanner = ahead;
    *value = number;
    return true;
}

int scan_letter(LineScanner *scanner, const char *letters) {
    const char *found = *scanner->at ? strchr(letters, tolower((unsigned char)*scanner->at)) : NULL;
    if (!found)
        return -1;
    scanner->at++;
    return (int)(found - letters);
}

bool scan_any_of(LineScanner *scanner, const char *const *words) {
    for (; *words; words++) {
        if (!scan_keyword(scanner, *words))
            continue;
        const char *closing = *scanner->at == '(' ? strchr(scanner->at, ')') : NULL;
        if (closing)
            scanner->at = closing + 1;
        return true;
    }
    return false;
}

Location scan_location(LineScanner *scanner) {
    scan_peek(scanner);
    Location location = scanner->location;
    location.column = (int)(scanner->at - scanner->line) + 1;
    return location;
}

bool scan_error(LineScanner *scanner, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(scanner->diagnostics->arena, format, arguments);
    va_end(arguments);
    return diagnose(scanner->diagnostics, DIAGNOSTIC_ERROR, scan_location(scanner), "%s", message);
}

bool scan_expected(LineScanner *scanner, const char *what) {
    enum { MAX_QUOTED = 24 };
    if (!scan_peek(scanner))
        return scan_error(scanner, "expected %s, but the line ends", what);
    size_t length = 1 + strcspn(scanner->at + 1, " \t,");
    return scan_error(scanner, "expected %s, not '%.*s'", what,
                      length < MAX_QUOTED ? (int)length : MAX_QUOTED, scanner->at);
}

bool scan_require(LineScanner *scanner, const char *text) {
    return scan_text(scanner, text) ||
           scan_expected(scanner, arena_printf(scanner->diagnostics->arena, "'%s'", text));
}
