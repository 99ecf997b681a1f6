// How a kernel is run: what the user said of it. Zero and NULL mean "not said".
#pragma once

#include "support/diagnostics.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *name, *value; // as typed
} NamedValue;

typedef ARRAY(NamedValue) NamedValues;

typedef struct {
    const char *file; // NULL: the kernel's own
    int line;
    double value;
} LineValue;

typedef ARRAY(LineValue) LineValues;

// A file that --arg names, which has been read.
typedef struct {
    const char *path;
    const uint8_t *bytes;
    size_t size;
    Diagnostics problems; // if it could not be, for the kernels that need it
} DataFile;

typedef ARRAY(DataFile) DataFiles;

// What a host program passed. --arg overrules it.
typedef struct {
    int argument;
    const uint8_t *bytes; // NULL if only the size is known, as for local memory
    size_t size;
} CaughtArgument;

typedef enum { FILTER_BILINEAR, FILTER_TRILINEAR, FILTER_ANISOTROPIC } Filter;

typedef struct {
    int64_t global[3], local[3];
    int64_t offset[3];
    int64_t assumed_global[3]; // the guess to make, if `global` is not said
    NamedValues arguments;     // --arg; a name that this kernel lacks is ignored
    DataFiles files;
    ARRAY(CaughtArgument) caught;
    NamedValues texels; // --texel
    LineValues trips, taken;
    Filter filter;
    double quad_efficiency;
    bool has_launch_seconds;
    double launch_seconds;
    double transfer_gbps;
} Launch;

// The last value given for a name, or NULL.
const char *named_value(NamedValues values, const char *name);

// The last value given for a location's line, or NAN. `home` is the kernel's own file.
double line_value(LineValues values, Location location, const char *home);
