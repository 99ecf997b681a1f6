// Parts that may be absent from the build.
#pragma once
#include "driver/command.h"
#pragma weak command_emulate
#pragma weak html_format
