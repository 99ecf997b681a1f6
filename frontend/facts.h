// What a front end knows of the user's source and the optimised code no longer shows: conditions,
// loops, operations, variables, macros and includes. It is plain data, and covers the user's files
// only. A language fills in what it can tell, and leaves the rest zero.
//
// A `location` is the place that the construct's instructions carry. Within a macro, arguments
// included, that is the start of the macro's use, so several constructs may share one. Column 0
// means that only the line is known.
#pragma once

#include "frontend/kernel.h"

// Columns count bytes from 1, and the end is just past the last byte. No file means no range.
typedef struct {
    const char *file;
    int line, column, end_line, end_column;
} SourceRange;

// Where a piece of source is.
typedef struct {
    SourceRange range; // as locations have it: within a macro, the macro's whole use
    // The text to edit, which may lie in a macro's body and serve other uses too. There is none
    // for what was pasted, comes from -D or a header of ours, or is spread over several macros.
    SourceRange spelling;
    bool in_macro;
} Extent;

// An `if` or a `?:`.
typedef struct {
    Location location; // of the `if`, or of the start of the `?:`
    SourceRange test, then_arm, else_arm;
    bool then_jumps, else_jumps; // the arm ends in return, continue, break, goto or discard
    bool only_jumps;             // one arm is nothing but such a jump, as in a bounds check
    bool tests_bounds;           // the test is `a >= b || c >= d`, with any more of that form
    bool in_macro;
} SourceCondition;

typedef struct {
    Location location; // of its keyword
    Extent statement;
    SourceRange test;
    bool has_unroll_hint;
    SourceRange unroll_pragma; // its text from the # on, if that can be edited
} SourceLoop;

typedef enum {
    SOURCE_CALL, // of a built-in function
    SOURCE_DIVISION,
    SOURCE_REMAINDER,
} SourceOperationKind;

typedef struct {
    SourceOperationKind kind;
    Location location;
    const char *name;   // "pow", "/", "%="
    Extent token;       // the name or the operator
    Extent operands[2]; // of an operator
    ValueType type;     // that it computes in
    bool has_constant_divisor;
} SourceOperation;

// A floating literal of type double, or a macro of the language that stands for one.
typedef struct {
    Location location;
    const char *text; // "0.5", "M_PI"
    Extent token;
} DoubleLiteral;

typedef enum { STORAGE_PRIVATE, STORAGE_LOCAL, STORAGE_GLOBAL, STORAGE_CONSTANT } Storage;

// A variable or a parameter.
typedef struct {
    const char *name;
    const char *function; // that it belongs to, or NULL; a kernel is named as in `Kernel`
    Location location;
    Extent token;    // its name
    Storage storage; // of a pointer: of what it points at
    ValueType type;  // under any pointers and array dimensions
    bool is_parameter, is_pointer, is_restrict;
    bool is_volatile; // itself, not what it points at
    int dimensions;   // of an array
    Extent last_dimension;
    bool is_only_subscripted; // each use names one element, so padding changes no result
    ARRAY(Location) uses;     // of an array or a volatile variable
} SourceVariable;

// The definition of a kernel. A template has one for each instance.
typedef struct {
    const char *name; // as in `Kernel`
    Extent start;     // its first token, before which an attribute may go
} KernelDefinition;

typedef struct {
    Location location; // of the first directive that names the file
    const char *path;  // as in the module's `sources`
} SourceInclude;

typedef struct {
    ARRAY(SourceCondition) conditions;
    ARRAY(SourceLoop) loops;
    ARRAY(SourceOperation) operations;
    ARRAY(DoubleLiteral) double_literals;
    ARRAY(SourceVariable) variables;
    ARRAY(KernelDefinition) definitions;
    ARRAY(SourceInclude) includes; // also when compiling failed
    StringList unused_macros;      // of the request's -D: never expanded nor tested
} SourceFacts;

// Without a column, whether the range touches the line.
bool source_range_holds(SourceRange range, Location location);

// The innermost condition whose keyword or test holds the location, or else the first that starts
// on its line. NULL if there is none.
const SourceCondition *source_condition_at(const SourceFacts *facts, Location location);

// Likewise for a loop.
const SourceLoop *source_loop_at(const SourceFacts *facts, Location location);

// Whether the operation's instructions carry this location.
bool source_operation_is_at(const SourceOperation *operation, Location location);
