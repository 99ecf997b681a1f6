// ICU tells the encoding, and iconv converts it. ICU's own converters would add its 30 MB of tables
// to the program.
#include "frontend/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <unicode/ucsdet.h>
#include <unicode/utf8.h>

enum { SAMPLE_BYTES = 64, SURE_PERCENT = 50, DOS_END_OF_FILE = 0x1a };

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

void append_utf8(Text *text, unsigned code_point) {
    uint8_t bytes[U8_MAX_LENGTH];
    size_t length = 0;
    U8_APPEND_UNSAFE(bytes, length,
                     code_point > 0x10ffff || U_IS_SURROGATE(code_point) ? 0xfffd : code_point);
    text_append_bytes(text, (const char *)bytes, length);
}

// Only the forms of Unicode can be told in source code, which has too little prose for the others.
static iconv_t open_decoder(const char *bytes, size_t length) {
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    ucsdet_setText(detector, bytes, length < SAMPLE_BYTES ? (int)length : SAMPLE_BYTES, &status);
    const UCharsetMatch *match = ucsdet_detect(detector, &status);
    bool is_unicode = match && ucsdet_getConfidence(match, &status) >= SURE_PERCENT &&
                      starts_with(ucsdet_getName(match, &status), "UTF-");
    iconv_t decoder = iconv_open("UTF-8", is_unicode ? ucsdet_getName(match, &status) : "UTF-8");
    ucsdet_close(detector);
    return decoder;
}

static bool convert(const char *bytes, size_t length, Text *text) {
    iconv_t decoder = open_decoder(bytes, length);
    if ((intptr_t)decoder == -1)
        return false;
    for (char *next = (char *)bytes; length;) {
        char chunk[1 << 14], *end = chunk;
        size_t room = sizeof chunk;
        bool is_stray = iconv(decoder, &next, &length, &end, &room) == SIZE_MAX && errno != E2BIG;
        text_append_bytes(text, chunk, (size_t)(end - chunk));
        if (is_stray) {
            append_utf8(text, (unsigned char)*next++);
            length--;
        }
    }
    iconv_close(decoder);
    return true;
}

bool decode_text(const char *bytes, size_t length, Text *text) {
    if (!convert(bytes, length, text))
        return false;
    // Some programs save the 0 that ends a string.
    const char *next = text_string(text);
    for (size_t i = strlen(next); i < text->length; i++)
        if (!strchr("\r\n", next[i]))
            return false;
    for (text->length = 0; *next; next++) {
        if (*next == *BYTE_ORDER_MARK && starts_with(next, BYTE_ORDER_MARK))
            next += strlen(BYTE_ORDER_MARK) - 1;
        else if (*next != DOS_END_OF_FILE && (*next != '\r' || next[1] != '\n'))
            text->bytes[text->length++] = (char)(*next == '\r' ? '\n' : *next);
    }
    if (text->bytes)
        text->bytes[text->length] = '\0';
    return true;
}
