// Finds, for a result of this run, the same one in an earlier run.
//
// That is the one with the same kernel, GPU and macros, from the same file. The earlier run may
// have been made in another folder, so a file whose path is not there goes with the one whose path
// ends most alike. Two runs of one file each go together whatever it is called, and whatever its
// macros.
#pragma once

#include "results/comparison.h"

typedef struct Matcher Matcher;

// `files` are those of this run. `one_source` says that they are one file under one set of macros.
Matcher *matcher_create(Arena *arena, Summaries earlier, StringList files, bool one_source);

// NULL if there is none. No result is given out twice.
const Summary *matcher_take(Matcher *matcher, const Summary *now);

// Once every result has had its turn: the same kernel in the file that it has moved from, or NULL.
const Summary *matcher_take_moved(Matcher *matcher, const Summary *now);

// For a result that found none: an earlier one of the same kernel that it has taken the place of,
// with other macros or on another GPU. NULL if it is simply new.
const Summary *matcher_stranded(const Matcher *matcher, const Summary *now);

// For each kernel that the earlier run has of this file under these macros, one result as `before`.
Pairs matcher_kernels_of(const Matcher *matcher, Arena *arena, const char *file,
                         NamedValues defines);

// Whether the earlier run has anything from this file.
bool matcher_knows_file(const Matcher *matcher, const char *file);

// Every result of either run: those of `after` in order, then those that are gone. A stranded
// result is new, and also stands in `stranded`, with the one that it replaced.
Pairs match_runs(Arena *arena, Summaries before, Summaries after, Pairs *stranded);
