// --help and --version.
#pragma once

#include "driver/options/options.h"

void help_print(const Console *console, CommandId command);
void version_print(const Console *console);
