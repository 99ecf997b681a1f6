#include "frontend/encoding.h"

#include "support/utf8.h"

enum { REPLACEMENT_CHARACTER = 0xfffd, BYTE_ORDER_MARK = 0xfeff, DOS_END_OF_FILE = 0x1a };

typedef struct {
    const unsigned char *next, *end;
    int unit_bytes;
    bool big_endian;
} Decoder;

void append_utf8(Text *text, unsigned code_point) {
    if (code_point > 0x10ffff || (code_point >= 0xd800 && code_point < 0xe000))
        code_point = REPLACEMENT_CHARACTER;
    static const unsigned char lead[] = {0, 0xc0, 0xe0, 0xf0};
    int following = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    text_append_char(text, (char)(lead[following] | code_point >> (6 * following)));
    while (following--)
        text_append_char(text, (char)(0x80 | (code_point >> (6 * following) & 0x3f)));
}

static bool has_unit(const Decoder *decoder) {
    return decoder->end - decoder->next >= decoder->unit_bytes;
}

static unsigned next_unit(Decoder *decoder) {
    unsigned unit = 0;
    for (int i = 0; i < decoder->unit_bytes; i++)
        unit = unit << 8 | decoder->next[decoder->big_endian ? i : decoder->unit_bytes - 1 - i];
    decoder->next += decoder->unit_bytes;
    return unit;
}

// A wide encoding shows in its first character, which is the mark or else ASCII.
static Decoder choose_decoder(const unsigned char *bytes, size_t length) {
    for (int unit_bytes = 4; unit_bytes > 1; unit_bytes /= 2)
        for (int big_endian = 0; big_endian < 2; big_endian++) {
            Decoder decoder = {bytes, bytes + length, unit_bytes, big_endian};
            Decoder trial = decoder;
            unsigned first = has_unit(&trial) ? next_unit(&trial) : 0;
            if (first == BYTE_ORDER_MARK || (first > 0 && first < 0x80))
                return decoder;
        }
    return (Decoder){bytes, bytes + length, 1, false};
}

static unsigned next_utf8_or_latin1(Decoder *decoder) {
    uint32_t code_point;
    int length = utf8_decode((const char *)decoder->next, &code_point);
    if (length < 2)
        return *decoder->next++;
    decoder->next += length;
    return code_point;
}

static unsigned next_code_point(Decoder *decoder) {
    if (decoder->unit_bytes == 1)
        return next_utf8_or_latin1(decoder);
    unsigned unit = next_unit(decoder);
    if ((unit & ~0x3ffU) != 0xd800 || !has_unit(decoder))
        return unit;
    Decoder after = *decoder;
    unsigned low = next_unit(&after);
    if ((low & ~0x3ffU) != 0xdc00)
        return unit;
    *decoder = after;
    return 0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff));
}

static void copy_plain_ascii(Decoder *decoder, Text *text) {
    const unsigned char *start = decoder->next;
    while (decoder->next < decoder->end &&
           ((*decoder->next >= ' ' && *decoder->next < 0x80) || *decoder->next == '\t'))
        decoder->next++;
    text_append_bytes(text, (const char *)start, (size_t)(decoder->next - start));
}

bool decode_text(const char *bytes, size_t length, Text *text) {
    Decoder decoder = choose_decoder((const unsigned char *)bytes, length);
    bool after_return = false, ended = false; // some programs save the 0 that ends a string
    while (has_unit(&decoder)) {
        unsigned code_point = next_code_point(&decoder);
        if (ended && code_point != 0 && code_point != '\n' && code_point != '\r')
            return false;
        ended |= code_point == 0;
        bool is_dropped = ended || code_point == BYTE_ORDER_MARK || code_point == DOS_END_OF_FILE ||
                          (code_point == '\n' && after_return);
        if (!is_dropped)
            append_utf8(text, code_point == '\r' ? '\n' : code_point);
        after_return = code_point == '\r';
        if (decoder.unit_bytes == 1 && !after_return && !ended)
            copy_plain_ascii(&decoder, text);
    }
    return true;
}
