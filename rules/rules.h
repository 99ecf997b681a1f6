// Runs the rules over results: those built in (rules/builtin/), and the project's own.
#pragma once

#include "results/analysis.h"
#include "rules/sandbox/sandbox.h"

typedef struct {
    const char *name;
    Script script;
} Rule;

typedef ARRAY(Rule) RuleList;

typedef struct {
    const char *rule;
    bool off;
    Severity severity;
    Location location; // in the settings
} RuleLevel;

// Bounds on one field of the results. NAN and NULL stand for no bound.
typedef struct {
    const char *field;
    double min, max;
    const char *equals;
    GpuList gpus; // empty: all
    Location location;
} Budget;

typedef struct {
    const char *kernel; // NULL: every kernel
    ARRAY(RuleLevel) levels;
    ARRAY(Budget) budgets;
} RulePolicy;

// A zeroed one stands for the built-in rules as they come.
typedef struct Rules {
    RuleList own;               // one with the name of a built-in rule takes its place
    ARRAY(RulePolicy) policies; // a later one overrides an earlier
    const char *settings_path;  // or NULL
} Rules;

// Reads a rule's file and runs it once, to see that it is one.
bool rule_load(Arena *arena, const char *path, Rule *rule, Diagnostics *diagnostics);

// Of the built-in rules and of `own`.
StringList rule_names(Arena *arena, RuleList own);

// The settings and the rule files that these came from.
StringList rules_files(Arena *arena, const Rules *rules);

// The rules at work on one file. Its findings are in `arena`. With NULL for the rules there are
// none.
typedef struct RuleRunner RuleRunner;

RuleRunner *rules_start(Arena *arena, const Rules *rules);
void rules_stop(RuleRunner *runner);

// What the rules find in one result. A rule that fails says so in `diagnostics`.
FindingList rules_check(RuleRunner *runner, const Result *result, const Module *module,
                        Diagnostics *diagnostics);
