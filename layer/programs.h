// The program's cl_program is only a handle, which the installed OpenCL never builds. Beside it the
// layer keeps a recipe, and the program that was built from that.
#pragma once

#include "layer/recipe.h"

typedef struct {
    bool is_ours;   // else it has no source, and is left to the installed OpenCL
    int references; // the program's own, and its kernels'
    char *source;   // NULL if it was linked, or made from a binary
    char *options;
    Recipe recipe;
    cl_build_status status;
    cl_program_binary_type type;
    Build build;
} ProgramRecord;

// NULL unless it is ours.
ProgramRecord *program_record(cl_program program);
