// From the recipe of a program that was built at run time to a request for the pipeline.
#pragma once

#include "driver/options/options.h"
#include "driver/requests/project.h"
#include "support/string_list.h"

// What is shared by all the programs of a run. Start with the first two members and `projects`.
typedef struct {
    Arena *arena;
    const Options *options;
    Projects projects;
    StringSet searched; // the folders that `files` are from
    SourceFiles files;  // the OpenCL files that a source may have been read from
    StringSet unnamed;  // the digests of the sources that are no file
} SourceFinder;

typedef struct {
    Request request;
    NamedValues macros; // of -D, and those that the program wrote at the head of the source
} ProgramSource;

// The recipe ends with a 0, and must last as long as the request.
ProgramSource source_of_recipe(SourceFinder *finder, const char *recipe, size_t size,
                               Diagnostics *diagnostics);
