// Our HIP headers. They stand in for ROCm's, CUDA's and the C and C++ libraries', and a file is
// given only the parts whose names it uses, since parsing them all takes longer than most kernels.
#pragma once

#include "frontend/clang/clang.h"

// Where they lie, for Clang. A path that starts with "<" is no file of the user's.
#define HIP_HEADER_FOLDER "<hip>"

// A job's word_bits are Aspects, and from this bit on the parts that are needed.
enum { FIRST_PART_BIT = 8 };

// Puts the headers where the job finds them, and includes those that every file gets.
void hip_headers_install(ClangJob *job);

// The part that declares a name, as a bit; or 0. It may err towards including one.
unsigned hip_headers_part_of(const char *word);

void hip_headers_include(ClangJob *job, unsigned word_bits);
