// --depfile: the files that a run read, as a rule for make and Ninja.
#pragma once

#include "support/diagnostics.h"

bool depfile_write(const char *path, const char *target, StringList dependencies,
                   Diagnostics *diagnostics);
