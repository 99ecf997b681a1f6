// A program's sources and options, in the form that protocol.h gives, and building them.
#pragma once

#include "layer/layer.h"

typedef struct {
    char *bytes;
    size_t size;
} Recipe;

void recipe_add(Recipe *recipe, RecipeTag tag, const char *text);

// Adds the records of another recipe, which starts with its magic.
void recipe_append(Recipe *recipe, const char *bytes, size_t size);

bool recipe_is_sound(const char *bytes, size_t size);

// What a recipe gives.
typedef struct {
    cl_int status;
    cl_program runnable; // holds the kernels; NULL unless it was linked
    bool is_stub;        // they have their names and numbers of arguments, and do nothing
    int id;              // as kanalyze knows the program
    char *log;
} Build;

// Builds for the installed device. If only the card could run it, the kernels are stubs.
Build recipe_build(cl_context context, const Recipe *recipe, bool links);

void build_release(Build *build);
