// Any input language to an optimised LLVM module, with line information and a list of kernels.
//
// In the module every call is inlined, bar LLVM's intrinsics and the operations of neutral.h. Its
// triple is r600 (32-bit pointers) for TeraScale and amdgcn for the rest, with their address
// spaces.
#pragma once

#include "frontend/facts.h"
#include "frontend/kernel.h"
#include "gpus/gpus.h"

// Only the back ends look inside these, so the stages after them need no header of LLVM's.
struct LLVMOpaqueContext;
struct LLVMOpaqueModule;
struct LLVMOpaqueValue;

// A file's text as UTF-8.
typedef struct {
    const char *path;
    const char *text;
    size_t length;
} SourceFile;

typedef ARRAY(SourceFile) SourceFiles;

// A translation unit that is compiled by itself and then linked in, as by clLinkProgram.
typedef struct {
    const char *path;
    StringList build_options;
} LinkedSource;

typedef struct {
    const char *path;
    Language language;          // LANGUAGE_UNKNOWN: the extension and the text tell
    Stage stage;                // likewise
    const char *kernel;         // only this kernel or entry point; NULL for all
    StringList build_options;   // -D, -U, -I, -include, -cl-*: one word each, as in argv
    StringList dxc_options;     // likewise
    StringList specialisations; // --spec: "ID=VALUE"
    StringList argument_names;  // that --arg sets
    SourceFiles overlays;       // read in place of the disk: unsaved editor text, stdin
    const char *settings_path;  // its folder is the project; NULL: the source's own folder is
    StringList named_folders;   // those on the command line, which may be read like the project
    bool as_written;            // leave the order of the arithmetic alone
    ARRAY(LinkedSource) linked; // OpenCL only
} SourceRequest;

typedef struct {
    Kernel kernel;
    struct LLVMOpaqueValue *function;
    // Errors that concern this kernel alone, such as a call that nothing defines or a feature that
    // the target lacks (`function` is then NULL), and notes on what was left out of it.
    Diagnostics diagnostics;
} ModuleKernel;

// What, of a target, went into a module.
typedef enum {
    ASPECT_NAME = 1, // and so anything at all
    ASPECT_DOUBLES = 2,
    ASPECT_HALVES = 4,
    ASPECT_IMAGES = 8,
    ASPECT_FMA = 16,
} Aspect;

// Stands for the tables of built-ins that glslang makes for one version of a language. 0 is none.
typedef int ShaderTables;

typedef struct {
    Arena *arena; // holds everything here but the LLVM objects
    struct LLVMOpaqueContext *context;
    struct LLVMOpaqueModule *ir;
    ARRAY(ModuleKernel) kernels;
    SourceFiles sources; // every file of the user's that was read, also when compiling failed
    SourceFacts facts;
    bool lacks_kernel;  // compiling failed only because there is no kernel, or none of that name
    bool knows_aspects; // the front end has noted in `aspects` all that it asked about the target
    unsigned aspects;
    ShaderTables shader_tables; // that compiling it took
} Module;

// Fills `module`, from `arena`. Returns false, with the reason in `diagnostics`, if the file as a
// whole can't be compiled for the target. May abort on bad input, so call it in a worker.
bool frontend_compile(Arena *arena, const SourceRequest *request, const Target *target,
                      Module *module, Diagnostics *diagnostics);

// Whether a module that was compiled for `from` is just what compiling for `to` would give. It
// never is if `to` has doubles or halves and `from` hasn't, so compile for the richest target
// first.
bool module_serves(const Module *module, const Target *from, const Target *to);

// Does the set-up that all compiles share, so that workers that are forked later needn't.
void frontend_warm_up(void);

// Likewise for shaders like an earlier one. For GLSL that is several times the rest of the work.
void frontend_warm_up_shaders(ShaderTables tables);

// Releases the LLVM objects.
void module_dispose(Module *module);

// The request's language, else what its path's extension says, else LANGUAGE_UNKNOWN.
Language frontend_language(const SourceRequest *request);

// The line of the user's source that an instruction came from. The file's name is in the module's
// arena, spelt as in `sources`.
Location module_location(const Module *module, struct LLVMOpaqueValue *instruction);
