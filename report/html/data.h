// What the HTML report's scripts are given. The caller owns each reference that is returned.
#pragma once

#include "results/json.h"

// The fields' headings and meanings, and the words for the packer's reasons.
json_t *html_words(Arena *arena);

// A file's sources, findings and messages, and for each kernel its results and its programs.
json_t *html_analysis(Arena *arena, const Analysis *analysis);
