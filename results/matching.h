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

// Whether the earlier run has anything from this file.
bool matcher_knows_file(const Matcher *matcher, const char *file);

// Every result of either run: those of `after` in order, then those that are gone.
Pairs match_runs(Arena *arena, Summaries before, Summaries after);
