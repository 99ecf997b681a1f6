// What is known of a word's bits: it lets masks and extensions go, and multiplies use 24 bits.
#pragma once

#include "isa/vliw/compiler/graph/graph.h"

uint32_t known_zeros(const OpGraph *graph, Word word);
int known_sign_bits(const OpGraph *graph, Word word);

// How many low bits hold the word, as an unsigned number.
int known_width(const OpGraph *graph, Word word);

static inline bool known_mask(const OpGraph *graph, Word word) {
    return known_sign_bits(graph, word) == 32;
}

static inline uint32_t low_bits(int count) {
    return count >= 32 ? UINT32_MAX : (1U << count) - 1;
}

// Works out what is known of a value from the one-slot ALU operation that defines it.
void known_bits_derive(OpGraph *graph, int value);

// Records that a value fits in so many bits, unsigned or signed.
void known_bits_limit(OpGraph *graph, Word word, int width, bool is_signed);
