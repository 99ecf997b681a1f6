#include "report/console.h"

#include "support/array.h"
#include "support/numbers.h"
#include "support/text.h"
#include "support/utf8.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    uint32_t first, last;
} Range;

// Control characters, and those that change the direction of text or break its line.
static const Range UNSAFE[] = {{0x00, 0x1f},     {0x7f, 0x9f},     {0x61c, 0x61c},
                               {0x200e, 0x200f}, {0x2028, 0x202e}, {0x2066, 0x2069}};

// The C library's wcwidth() follows the locale, and equal input must give equal bytes.
static const Range ZERO_WIDTH[] = {{0x300, 0x36f},   {0x1ab0, 0x1aff}, {0x1dc0, 0x1dff},
                                   {0x200b, 0x200d}, {0x20d0, 0x20ff}, {0xfe00, 0xfe0f},
                                   {0xfeff, 0xfeff}};
static const Range WIDE[] = {{0x1100, 0x115f}, {0x2e80, 0xa4cf},   {0xac00, 0xd7a3},
                             {0xf900, 0xfaff}, {0xfe30, 0xfe6f},   {0xff00, 0xff60},
                             {0xffe0, 0xffe6}, {0x1f300, 0x1faff}, {0x20000, 0x3fffd}};

static const char *const STYLE_CODES[] = {
    [STYLE_BOLD] = "1",    [STYLE_DIM] = "2",     [STYLE_RED] = "1;31",     [STYLE_GREEN] = "32",
    [STYLE_YELLOW] = "33", [STYLE_BLUE] = "1;34", [STYLE_MAGENTA] = "1;35", [STYLE_CYAN] = "36"};

static bool in_ranges(uint32_t code_point, const Range *ranges, int count) {
    for (int i = 0; i < count && code_point >= ranges[i].first; i++)
        if (code_point <= ranges[i].last)
            return true;
    return false;
}

Console console_on(Arena *arena, FILE *stream) {
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool colour = isatty(fileno(stream)) && !(refusal && *refusal) &&
                  !(terminal && strcmp(terminal, "dumb") == 0);
    return (Console){arena, stream, .colour = colour};
}

static const char *make_safe(Arena *arena, const char *text, bool keep_newlines) {
    Text safe = {.arena = arena};
    const char *pending = text;
    while (*text) {
        uint32_t code_point;
        int length = utf8_decode(text, &code_point);
        bool harmless = length && (!in_ranges(code_point, UNSAFE, COUNT_OF(UNSAFE)) ||
                                   (keep_newlines && code_point == '\n'));
        if (harmless) {
            text += length;
            continue;
        }
        text_append_bytes(&safe, pending, (size_t)(text - pending));
        if (code_point == '\t')
            text_append_char(&safe, ' ');
        else
            text_printf(&safe, length > 1 ? "\\u%04x" : "\\x%02x", code_point);
        text += max_int(length, 1);
        pending = text;
    }
    if (!safe.length)
        return pending;
    text_append(&safe, pending);
    return text_string(&safe);
}

const char *console_safe(Arena *arena, const char *text) {
    return make_safe(arena, text, false);
}

// Nothing in the text can start markup, or mention anyone.
static void print_markdown(const Console *console, Style style, const char *text) {
    int length = (int)strlen(text), start = (int)strspn(text, "\n "), end = length;
    while (end > start && strchr("\n ", text[end - 1]))
        end--;
    const char *mark = end > start && (style == STYLE_BOLD || style == STYLE_RED) ? "**" : "";
    fprintf(console->stream, "%.*s%s", start, text, mark);
    for (int i = start; i < end; i++) {
        bool joins_words = text[i] == '_' && i > start && isalnum((unsigned char)text[i - 1]) &&
                           isalnum((unsigned char)text[i + 1]);
        if (text[i] == '@')
            fputs("@<!-- -->", console->stream);
        else
            fprintf(console->stream,
                    !joins_words && strchr("\\`*_[]<>|&#~$", text[i]) ? "\\%c" : "%c", text[i]);
    }
    fprintf(console->stream, "%s%s", mark, text + end);
}

void console_print(const Console *console, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(console->arena, format, arguments);
    va_end(arguments);
    text = make_safe(console->arena, text, true);
    if (console->is_markdown) {
        print_markdown(console, style, text);
        return;
    }
    if (!console->colour || style == STYLE_PLAIN || !*text) {
        fputs(text, console->stream);
        return;
    }
    int length = (int)strlen(text);
    while (length && text[length - 1] == '\n')
        length--;
    fprintf(console->stream, "\033[%sm%.*s\033[0m%s", STYLE_CODES[style], length, text,
            text + length);
}

// The columns of the character at *text, which then moves past it.
static int take_character(const char **text) {
    uint32_t code_point;
    *text += max_int(utf8_decode(*text, &code_point), 1);
    if (in_ranges(code_point, ZERO_WIDTH, COUNT_OF(ZERO_WIDTH)))
        return 0;
    return in_ranges(code_point, WIDE, COUNT_OF(WIDE)) ? 2 : 1;
}

int console_width(const char *text) {
    int width = 0;
    while (*text)
        width += take_character(&text);
    return width;
}

size_t console_fit(const char *text, int columns, bool at_space) {
    const char *end = text, *space = NULL;
    while (*end) {
        if (*end == ' ' && end > text)
            space = end;
        const char *next = end;
        columns -= take_character(&next);
        if (columns < 0)
            return (size_t)((at_space && space ? space : end) - text);
        end = next;
    }
    return (size_t)(end - text);
}

void console_wrap(const Console *console, Style style, int column, int indent, const char *text) {
    enum { LEAST_COLUMNS = 20 };
    text = console_safe(console->arena, text);
    for (;;) {
        size_t length = console_fit(text, max_int(PAGE_COLUMNS - column, LEAST_COLUMNS), true);
        // A long word, such as a path, stays whole so that it can be copied.
        length += strcspn(text + length, " ");
        console_print(console, style, "%.*s\n", (int)length, text);
        text += length + strspn(text + length, " ");
        if (!*text)
            return;
        console_print(console, STYLE_PLAIN, "%*s", indent, "");
        column = indent;
    }
}

void console_paragraph(const Console *console, Style style, const char *prefix, int indent,
                       const char *text) {
    prefix = console_safe(console->arena, prefix);
    if (console->is_markdown) {
        fputs(style == STYLE_BLUE ? "### " : "", console->stream);
        console_print(console, style, "%s%s\n\n", prefix + strspn(prefix, " "),
                      console_safe(console->arena, text));
        return;
    }
    console_print(console, style, "%s", prefix);
    console_wrap(console, style, console_width(prefix), indent, text);
}
