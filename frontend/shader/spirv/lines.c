// Source lines, as LLVM debug locations. A module without them is all at line 0 of its own file.
#include "frontend/shader/spirv/emit.h"

#include <limits.h>
#include <llvm-c/DebugInfo.h>

static LLVMMetadataRef debug_file(Translator *t, const char *path) {
    return LLVMDIBuilderCreateFile(t->debug, path, strlen(path), "", 0);
}

static void move_to(Translator *t, LLVMMetadataRef scope, Location location) {
    t->location = location;
    LLVMSetCurrentDebugLocation2(
        t->builder, LLVMDIBuilderCreateDebugLocation(t->context, (unsigned)location.line,
                                                     (unsigned)location.column, scope, NULL));
}

void spirv_use_entry_line(Translator *t) {
    move_to(t, t->subprogram, t->kernel->location);
}

void spirv_begin_lines(Translator *t) {
    static const char version_flag[] = "Debug Info Version";
    LLVMModuleRef ir = t->module->ir;
    if (!LLVMGetModuleFlag(ir, version_flag, sizeof version_flag - 1))
        LLVMAddModuleFlag(ir, LLVMModuleFlagBehaviorWarning, version_flag, sizeof version_flag - 1,
                          LLVMValueAsMetadata(integer(t, LLVMDebugMetadataVersion())));
    t->debug = LLVMCreateDIBuilder(ir);
    LLVMMetadataRef file = debug_file(t, t->kernel->location.file);
    LLVMDIBuilderCreateCompileUnit(t->debug, LLVMDWARFSourceLanguageC, file, "", 0, true, "", 0, 0,
                                   "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0,
                                   "", 0);
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(t->debug, file, NULL, 0, 0);
    unsigned line = (unsigned)t->kernel->location.line;
    t->subprogram =
        LLVMDIBuilderCreateFunction(t->debug, file, t->kernel->name, strlen(t->kernel->name), "", 0,
                                    file, line, type, false, true, line, LLVMDIFlagZero, true);
    LLVMSetSubprogram(t->function, t->subprogram);
    spirv_use_entry_line(t);
}

void spirv_end_lines(Translator *t) {
    if (!t->debug)
        return;
    LLVMDIBuilderFinalize(t->debug);
    LLVMDisposeDIBuilder(t->debug);
}

static const SourceScope *scope_of_file(Translator *t, uint32_t name_id) {
    int index = map_get(&t->scope_indices, name_id);
    if (index != MAP_ABSENT)
        return &t->scopes.items[index];
    const SpirvInstruction *name = spirv_definition(t->spirv, name_id);
    const char *path = name && name->opcode == SpvOpString ? spirv_string(t->spirv, name, 0) : "";
    if (!*path)
        return NULL;
    LLVMMetadataRef scope =
        LLVMDIBuilderCreateLexicalBlockFile(t->debug, t->subprogram, debug_file(t, path), 0);
    map_put(&t->scope_indices, name_id, t->scopes.count);
    ARRAY_PUSH(t->arena, &t->scopes, (SourceScope){path, scope});
    return &ARRAY_LAST(&t->scopes);
}

// OpNoLine leaves the last line standing: nearby is better than nowhere.
bool spirv_translate_line(Translator *t) {
    if (t->instruction->opcode != SpvOpLine)
        return t->instruction->opcode == SpvOpNoLine;
    const SourceScope *file = scope_of_file(t, spirv_word(t, 0));
    uint32_t line = spirv_word(t, 1), column = spirv_word(t, 2);
    if (file && line > 0 && line <= INT_MAX && strcmp(file->path, GENERATED_FILE) != 0)
        move_to(t, file->scope, (Location){file->path, (int)line, (uint16_t)column});
    return true;
}
