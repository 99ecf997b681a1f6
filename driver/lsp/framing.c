#include "driver/lsp/framing.h"

#include "support/arena.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MAX_HEADER_BYTES = 4096, READ_BYTES = 65536 };

void inbox_append(Inbox *inbox, const char *bytes, size_t length) {
    if (length == 0)
        return;
    if (inbox->start > 0) {
        memmove(inbox->bytes, inbox->bytes + inbox->start, inbox->end - inbox->start);
        inbox->end -= inbox->start;
        inbox->start = 0;
    }
    if (inbox->end + length > inbox->capacity) {
        inbox->capacity = 2 * (inbox->end + length);
        char *larger = realloc(inbox->bytes, inbox->capacity);
        if (!larger)
            _exit(EXIT_OUT_OF_MEMORY);
        inbox->bytes = larger;
    }
    memcpy(inbox->bytes + inbox->end, bytes, length);
    inbox->end += length;
}

bool inbox_read(Inbox *inbox, int descriptor) {
    char bytes[READ_BYTES];
    ssize_t length = read(descriptor, bytes, sizeof bytes);
    if (length > 0)
        inbox_append(inbox, bytes, (size_t)length);
    return length > 0 || (length < 0 && (errno == EINTR || errno == EAGAIN));
}

void inbox_release(Inbox *inbox) {
    free(inbox->bytes);
    *inbox = (Inbox){0};
}

// The line ends with a newline, which stops the reading of its number. -1 if it has none.
static long content_length(const char *value) {
    value += strspn(value, " \t");
    size_t digits = strspn(value, "0123456789");
    return digits > 0 && strchr(" \t\r\n", value[digits]) ? strtol(value, NULL, 10) : -1;
}

FrameStatus frame_take(Inbox *inbox, json_t **message) {
    static const char FIELD[] = "Content-Length:";
    if (inbox->start == inbox->end)
        return FRAME_INCOMPLETE;
    const char *start = inbox->bytes + inbox->start, *end = inbox->bytes + inbox->end;
    const char *line = start;
    long length = -1;
    for (bool in_headers = true; in_headers;) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        if ((newline ? newline : end) - start > MAX_HEADER_BYTES)
            return FRAME_BROKEN;
        if (!newline)
            return FRAME_INCOMPLETE;
        if (newline - line >= (long)strlen(FIELD) && strncasecmp(line, FIELD, strlen(FIELD)) == 0)
            length = content_length(line + strlen(FIELD));
        // An empty line ends them, unless it is a stray one after the last frame.
        in_headers = line == start || newline > line + (*line == '\r');
        line = newline + 1;
    }
    if (length < 0 || length > (long)MAX_FRAME_MIB << 20)
        return FRAME_BROKEN;
    if (end - line < length)
        return FRAME_INCOMPLETE;
    *message = json_loadb(line, (size_t)length, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    inbox->start += (size_t)(line - start + length);
    return FRAME_READ;
}

void frame_send(FILE *stream, json_t *message) {
    char *text = json_dumps(message, JSON_COMPACT);
    if (text)
        fprintf(stream, "Content-Length: %zu\r\n\r\n%s", strlen(text), text);
    fflush(stream);
    free(text);
    json_decref(message);
}
