// The Language Server Protocol's frames: headers, an empty line, and Content-Length bytes of JSON.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

enum { MAX_FRAME_MIB = 64 };

// Bytes that have arrived and wait to be used. A zeroed one is empty.
typedef struct {
    char *bytes;
    size_t start, end, capacity;
} Inbox;

void inbox_append(Inbox *inbox, const char *bytes, size_t length);

// Appends what can be read at once. Returns false at the end of the input.
bool inbox_read(Inbox *inbox, int descriptor);

void inbox_release(Inbox *inbox);

typedef enum { FRAME_INCOMPLETE, FRAME_READ, FRAME_BROKEN } FrameStatus;

// Takes the next frame. `message` is NULL if its content is not JSON, and is the caller's
// otherwise. After a broken frame there is no telling where the next one starts.
FrameStatus frame_take(Inbox *inbox, json_t **message);

// Takes over the reference.
void frame_send(FILE *stream, json_t *message);
