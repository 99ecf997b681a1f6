// What a rule has found, and what following its advice would change.
#pragma once

#include "gpus/names.h"
#include "results/edits.h"

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

// What the program is taken to be like, where no edit of the source can stand for the advice.
typedef enum {
    IDEAL_NONE,
    IDEAL_COALESCED, // this and the next four are about `accesses`
    IDEAL_CONFLICT_FREE,
    IDEAL_SPREAD,
    IDEAL_UNCONTENDED,
    IDEAL_TILED,            // and `share` of the arithmetic beside them goes
    IDEAL_IN_REGISTERS,     // nothing is in scratch
    IDEAL_SINGLE_PRECISION, // doubles cost what floats do
    IDEAL_CONVERGED,        // no lanes idle under `branch`, if that sheds at most `share` there
    IDEAL_PACKED,           // `share` of the ALU's instructions go
    IDEAL_COUNT,
} Ideal;

// Zero leaves a thing as it is. The first group is tried by compiling again, and the second by
// estimating a copy of the program.
typedef struct {
    SourceEdits edits;
    int64_t global[3], local[3];

    int gprs, sgprs, lds_bytes;
    Ideal ideal;
    IntList accesses; // indices in the estimate's
    Location branch;
    double share;
} Change;

typedef enum {
    TRIAL_NONE,
    TRIAL_WAITING, // and so it stays if the trial is put off, is too costly, or kills its worker
    TRIAL_DONE,
    TRIAL_FAILED, // the changed program doesn't compile, or can't be launched
} TrialState;

typedef struct {
    const char *rule;
    Severity severity;
    Location location;
    const char *kernel;
    GpuList gpus;
    const Gpu *quoted; // whose figures the message gives; NULL if they are the same on all
    const char *message, *hint;
    const char *summary; // what the rule looks for
    const char *cause;   // findings that share it are merged into one

    const char *yields_to; // the rule whose advice, if it is given, is to be followed first

    Change change;
    TrialState trial;
    double saving;        // with TRIAL_DONE: the share of the time
    bool has_fix;         // the change's edits are offered to the user
    bool changes_results; // the fix does
    bool is_builtin;
    bool always_fires; // whatever it saves, and with its severity as it is
} Finding;

typedef ARRAY(Finding) FindingList;

static inline bool change_needs_compile(const Change *change) {
    return change->edits.count || change->global[0] || change->local[0];
}
