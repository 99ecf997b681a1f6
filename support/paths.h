// File paths, worked on as text: no link is followed.
#pragma once

#include "support/arena.h"

// What follows the last slash.
const char *path_name(const char *path);

// What comes before that: "." if there is no slash.
const char *path_folder(Arena *arena, const char *path);

// `path` as seen from `folder`, without "." and "a/.." parts. An absolute path stays so.
const char *path_join(Arena *arena, const char *folder, const char *path);

const char *path_absolute(Arena *arena, const char *path);

// What is left of the absolute `path` after the absolute `folder`, or NULL if it is not in there.
const char *path_within(const char *folder, const char *path);

// The path from the working folder if it lies in there, else the absolute one.
const char *path_short(Arena *arena, const char *path);

// "file:///a%20b.cl" for an absolute path, and a relative reference for a relative one.
const char *path_to_uri(Arena *arena, const char *path);

// NULL unless it is a file: URI on this host.
const char *path_from_uri(Arena *arena, const char *uri);
