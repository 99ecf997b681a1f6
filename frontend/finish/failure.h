// Why a pass gives a kernel up. The kernel is rejected once the passes are done with it.
#pragma once

extern "C" {
#include "frontend/finish/steps.h"
}

#include <string>

struct Failure {
    DiagnosticKind kind;
    Location location;
    std::string message;

    void reject(ModuleKernel &kernel) const {
        module_reject_kernel(&kernel, kind, location, "%s", message.c_str());
    }
};
