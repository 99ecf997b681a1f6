// Diagnostics and findings in a compiler's format.
#pragma once

#include "report/console.h"
#include "results/analysis.h"

// "file:line:column: error: text", then the source line and a caret if `sources` has the file.
void print_diagnostic(const Console *console, const Diagnostic *diagnostic, SourceFiles sources);

// The same for each message, with the GPUs and the macros that it holds for. What a chip lacks is
// left to the tables, unless the kernel was analysed nowhere or `with_unsupported` is set.
void print_messages(const Console *console, const Analysis *analysis, bool with_unsupported);

// "file:line:column: warning: text; hint [rule]", on one line.
void print_finding(const Console *console, const Analysis *analysis, const Finding *finding);

// The same, broken into lines that fit the page, with the hint on its own.
void print_finding_wrapped(const Console *console, const Analysis *analysis,
                           const Finding *finding);
