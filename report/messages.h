// Diagnostics and findings in a compiler's format.
#pragma once

#include "report/console.h"
#include "results/analysis.h"

// "file:line:column: error: text", then the source line and a caret if `sources` has the file.
void print_diagnostic(const Console *console, const Diagnostic *diagnostic, SourceFiles sources);

// The same for each message, naming the GPUs where it doesn't hold for all. What a chip lacks is
// left to the tables, unless the kernel was analysed nowhere or `with_unsupported` is set.
void print_messages(const Console *console, const Analysis *analysis, bool with_unsupported);

// "file:line:column: warning: text [rule]", then the hint.
void print_finding(const Console *console, const Analysis *analysis, const Finding *finding);

// The same, broken into lines that fit the page.
void print_finding_wrapped(const Console *console, const Analysis *analysis,
                           const Finding *finding);
