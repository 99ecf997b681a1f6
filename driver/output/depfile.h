// --depfile: the files that a run read, as a rule for make and Ninja.
#pragma once

#include "driver/output/guard.h"

// Lists the files that the guard has noted. A build tool that names the target by its absolute path
// may run us in another folder than its own, so the dependencies are then absolute too.
bool depfile_write(const OutputGuard *guard, const char *path, const char *target,
                   Diagnostics *diagnostics);
