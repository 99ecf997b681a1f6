// A kernel's code for the HTML report. The caller owns each reference that is returned.
#pragma once

#include "results/json.h"

// Its listing, its instructions and its slot grid, which the cards of one target share.
json_t *html_program(Arena *arena, const Program *program);

// What each instruction costs on one card.
json_t *html_weights(const Result *result);
