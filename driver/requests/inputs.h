// What the words on the command line stand for: files, folders and streams.
#pragma once

#include "frontend/frontend.h"

bool is_folder(const char *path);

// The files under a folder that `wanted` picks, in the order of their names. Hidden files and links
// to folders are passed over.
StringList folder_files(Arena *arena, const char *folder,
                        bool (*wanted)(const char *path, const void *context), const void *context,
                        Diagnostics *diagnostics);

// Whether the input is "-" or a pipe, which only one process can read, and only once.
bool is_stream(const char *path);

// Reads a file or a stream. Standard input is named "<stdin>".
bool input_read(Arena *arena, const char *path, int limit_mib, SourceFile *file,
                Diagnostics *diagnostics);

// Likewise, with a limit on how long a named pipe may keep it waiting; 0 for the default.
bool input_read_within(Arena *arena, const char *path, int limit_mib, double timeout_seconds,
                       SourceFile *file, Diagnostics *diagnostics);
