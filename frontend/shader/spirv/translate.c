// Finds a module's entry points, and takes each through the steps of translation.
#include "frontend/shader/spirv/emit.h"
#include "frontend/shader/spirv/source_facts.h"
#include "frontend/shader/stages.h"

#include <llvm-c/Analysis.h>

enum { ENTRY_MODEL, ENTRY_FUNCTION, ENTRY_NAME }; // OpEntryPoint's operands
static bool may_name_global(SpvOp opcode) {
    return opcode == SpvOpLoad || opcode == SpvOpStore || opcode == SpvOpAccessChain ||
           opcode == SpvOpInBoundsAccessChain || opcode == SpvOpCopyMemory ||
           opcode == SpvOpCopyObject || opcode == SpvOpCompositeConstruct ||
           opcode == SpvOpFunctionCall || opcode == SpvOpImageTexelPointer ||
           opcode == SpvOpArrayLength || opcode == SpvOpExtInst ||
           (opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor);
}

// The ids that the entry point and its callees mention, the global variables among them.
static Map find_used(Translator *t, uint32_t entry_id) {
    const SpirvInstruction *end = t->spirv->instructions.items + t->spirv->instructions.count;
    Map used = {.arena = t->arena};
    ARRAY(uint32_t) pending = {0};
    ARRAY_PUSH(t->arena, &pending, entry_id);
    while (pending.count) {
        const SpirvInstruction *at = spirv_definition(t->spirv, pending.items[--pending.count]);
        if (!at || at->opcode != SpvOpFunction)
            continue;
        for (; at < end && at->opcode != SpvOpFunctionEnd && spirv_spend(t, 1); at++) {
            bool is_call = at->opcode == SpvOpFunctionCall && at->count > 0;
            if (is_call && map_get(&used, at->operands[0]) == MAP_ABSENT)
                ARRAY_PUSH(t->arena, &pending, at->operands[0]);
            int first = at->opcode == SpvOpExtInst ? EXTENDED_FIRST : 0;
            for (int i = first; may_name_global(at->opcode) && i < at->count; i++)
                map_put(&used, at->operands[i], 1);
        }
    }
    return used;
}

static void begin_function(Translator *t, const char *name, LLVMTypeRef type) {
    t->function = LLVMAddFunction(t->module->ir, name, type);
    LLVMPositionBuilderAtEnd(t->builder,
                             LLVMAppendBasicBlockInContext(t->context, t->function, ""));
}

// Types, constants and the global variables in use. Constants are folded in a scratch function,
// since the real one's type depends on them.
static void read_declarations(Translator *t, uint32_t entry_id) {
    Map used = find_used(t, entry_id);
    begin_function(t, "", LLVMFunctionType(LLVMVoidTypeInContext(t->context), NULL, 0, false));
    for (int i = 0; i < t->spirv->first_function && spirv_spend(t, 1); i++) {
        t->instruction = &t->spirv->instructions.items[i];
        if (t->instruction->opcode == SpvOpExtension) {
            ARRAY_PUSH(t->arena, &t->extensions, spirv_string(t->spirv, t->instruction, 0));
        } else if (!spirv_is_known(t->spirv, t->instruction->opcode)) {
            spirv_unsupported_opcode(t, t->instruction->opcode);
        } else if (t->instruction->opcode != SpvOpVariable) {
            if (!spirv_declare_constant(t))
                spirv_declare_type(t);
        } else if (map_get(&used, t->instruction->result_id) != MAP_ABSENT) {
            ARRAY_PUSH(t->arena, &t->globals, spirv_read_variable(t));
        }
    }
    LLVMClearInsertionPosition(t->builder);
    LLVMDeleteFunction(t->function);
    t->function = NULL;
}

// A constant that is decorated as the group's size overrides the execution mode.
static void read_size_constant(Translator *t, uint32_t size[3]) {
    const Object *object = spirv_find(t, t->instruction->result_id, OBJECT_VALUE);
    for (int i = 0; object && i < 3 && i < object->value.count; i++)
        if (LLVMIsAConstantInt(object->value.parts[i]))
            size[i] = (uint32_t)LLVMConstIntGetZExtValue(object->value.parts[i]);
}

static void read_group_size(Translator *t, uint32_t entry_id) {
    uint32_t size[3] = {1, 1, 1};
    for (int i = 0; i < t->spirv->first_function; i++) {
        const SpirvInstruction *at = t->instruction = &t->spirv->instructions.items[i];
        bool is_mode = (at->opcode == SpvOpExecutionMode || at->opcode == SpvOpExecutionModeId) &&
                       spirv_word(t, 0) == entry_id;
        for (int d = 0; is_mode && d < 3; d++) {
            if (spirv_word(t, 1) == SpvExecutionModeLocalSize)
                size[d] = spirv_word(t, 2 + d);
            else if (spirv_word(t, 1) == SpvExecutionModeLocalSizeId)
                size[d] = spirv_constant_operand(t, 2 + d);
        }
        if (spirv_decoration(t->spirv, at->result_id, NO_MEMBER, SpvDecorationBuiltIn) ==
            SpvBuiltInWorkgroupSize)
            read_size_constant(t, size);
    }
    double threads = (double)size[0] * size[1] * size[2];
    if (threads < 1 || threads > MAX_GROUP_THREADS)
        spirv_fail(t, DIAGNOSTIC_ERROR, "a group of %u x %u x %u threads is not within 1 to %d",
                   size[0], size[1], size[2], MAX_GROUP_THREADS);
    for (int d = 0; d < 3 && !t->failed; d++)
        t->kernel->required_local[d] = (int)size[d];
}

static void place_globals(Translator *t) {
    spirv_bind_arguments(t);
    for (int i = 0; i < t->globals.count && !t->failed; i++) {
        Variable *variable = t->globals.items[i];
        SpvStorageClass storage = variable->storage;
        t->instruction = spirv_definition(t->spirv, variable->id);
        if (storage == SpvStorageClassPrivate || storage == SpvStorageClassWorkgroup ||
            storage == SpvStorageClassInput || storage == SpvStorageClassOutput)
            spirv_place_variable(t, variable);
        else if (!spirv_is_resource(variable))
            spirv_unsupported(t, arena_printf(t->arena, "a variable in %s storage",
                                              spirv_enumerant(t->arena, "StorageClass", storage)));
    }
}

static void create_function(Translator *t) {
    // A name with a dot could pass for an intrinsic's or a neutral operation's.
    begin_function(t, strchr(t->kernel->name, '.') ? "shader" : t->kernel->name,
                   spirv_function_type(t));
    LLVMSetFunctionCallConv(t->function, LLVMAMDGPUKERNELCallConv);
    LLVMAddTargetDependentFunctionAttr(t->function, "denormal-fp-math-f32",
                                       "preserve-sign,preserve-sign");
    spirv_begin_lines(t);
}

static void translate_body(Translator *t, const SpirvInstruction *entry) {
    create_function(t);
    place_globals(t);
    t->instruction = entry;
    spirv_read_inputs(t);
    if (!t->failed)
        spirv_expand_entry(t, entry->operands[ENTRY_FUNCTION]);
    if (t->failed)
        return;
    t->instruction = entry;
    spirv_use_entry_line(t);
    spirv_write_outputs(t);
    LLVMBuildRetVoid(t->builder);
    spirv_initialize_privates(t);
    spirv_annotate_arguments(t);
}

static void translate_entry(Translator *t, const SpirvInstruction *entry) {
    uint32_t entry_id = entry->operands[ENTRY_FUNCTION];
    read_declarations(t, entry_id);
    if (!t->failed && t->kernel->stage == STAGE_COMPUTE)
        read_group_size(t, entry_id);
    spirv_declare_arguments(t);
    if (!t->failed)
        translate_body(t, entry);
    spirv_end_lines(t);
    t->instruction = entry;
    if (!t->failed && LLVMVerifyFunction(t->function, LLVMReturnStatusAction))
        spirv_damaged(t, "has a function whose blocks or values are out of order");
}

// The line that stands just before the function, else the first within it.
static Location entry_location(Arena *arena, const SpirvModule *spirv, uint32_t entry_id) {
    const SpirvInstruction *at = spirv_definition(spirv, entry_id);
    const SpirvInstruction *end = spirv->instructions.items + spirv->instructions.count;
    if (at && at > spirv->instructions.items && at[-1].opcode == SpvOpLine)
        at--;
    for (; at && at < end && at->opcode != SpvOpFunctionEnd; at++) {
        if (at->opcode != SpvOpLine || at->count < 2 || at->operands[1] > INT32_MAX)
            continue;
        const SpirvInstruction *name = spirv_definition(spirv, at->operands[0]);
        const char *path = name && name->opcode == SpvOpString ? spirv_string(spirv, name, 0) : "";
        if (*path && strcmp(path, GENERATED_FILE) != 0)
            return (Location){arena_strdup(arena, path), (int)at->operands[1], 0};
    }
    return (Location){.file = arena_strdup(arena, spirv->path)};
}

static void add_kernel(const SpirvModule *spirv, const SpirvOptions *options,
                       const SpirvInstruction *entry, const EntryPoint *found, Module *module) {
    Arena *arena = module->arena;
    ModuleKernel result = {.kernel = {.name = arena_strdup(arena, found->name),
                                      .location = options->entry,
                                      .language = options->language,
                                      .stage = found->stage,
                                      .required_wave_size = options->wave_size},
                           .diagnostics = {.arena = arena}};
    if (!options->entry.file)
        result.kernel.location = entry_location(arena, spirv, entry->operands[ENTRY_FUNCTION]);
    LLVMContextRef context = module->context;
    Translator t = {.arena = arena_create(),
                    .spirv = spirv,
                    .options = options,
                    .module = module,
                    .kernel = &result.kernel,
                    .diagnostics = &result.diagnostics,
                    .instruction = entry,
                    .context = context,
                    .builder = LLVMCreateBuilderInContext(context),
                    .i1 = LLVMInt1TypeInContext(context),
                    .i32 = LLVMInt32TypeInContext(context),
                    .i64 = LLVMInt64TypeInContext(context),
                    .f32 = LLVMFloatTypeInContext(context),
                    .location = result.kernel.location};
    t.object_indices = t.scope_indices = (Map){.arena = t.arena};
    translate_entry(&t, entry);
    LLVMDisposeBuilder(t.builder);
    if (!t.failed)
        result.function = t.function;
    else if (t.function)
        LLVMDeleteFunction(t.function);
    arena_destroy(t.arena);
    ARRAY_PUSH(arena, &module->kernels, result);
}

static EntryPoint describe_entry(const SpirvModule *spirv, const SpirvInstruction *entry) {
    const char *name = spirv_string(spirv, entry, ENTRY_NAME);
    uint32_t model = entry->operands[ENTRY_MODEL];
    EntryPoint found = {.name = *name ? name : "main",
                        .location = {.file = spirv->path},
                        .stage = model == SpvExecutionModelGLCompute  ? STAGE_COMPUTE
                                 : model == SpvExecutionModelFragment ? STAGE_PIXEL
                                 : model == SpvExecutionModelVertex   ? STAGE_VERTEX
                                                                      : STAGE_UNKNOWN};
    if (found.stage == STAGE_UNKNOWN)
        found.other_stage = spirv_enumerant(spirv->arena, "ExecutionModel", model);
    return found;
}

static bool translate_module(const SpirvModule *spirv, const SpirvOptions *options, Module *module,
                             Diagnostics *diagnostics) {
    EntryPoints found = {0};
    IntList instructions = {0};
    for (int i = 0; i < spirv->first_function; i++) {
        const SpirvInstruction *entry = &spirv->instructions.items[i];
        if (entry->opcode == SpvOpEntryPoint && entry->count > ENTRY_NAME) {
            ARRAY_PUSH(spirv->arena, &found, describe_entry(spirv, entry));
            ARRAY_PUSH(spirv->arena, &instructions, i);
        }
    }
    if (!found.count)
        return diagnose(diagnostics, DIAGNOSTIC_ERROR, (Location){.file = spirv->path},
                        "the SPIR-V module has no entry point");
    if (options->name) {
        found.items[0].name = options->name;
        found.items[0].is_selected = true;
    } else if (!stages_select(&found, options->request, module, diagnostics)) {
        return false;
    }
    spirv_warn_of_unused_specialisations(spirv, options->request, diagnostics);
    for (int i = 0; i < found.count; i++)
        if (found.items[i].is_selected)
            add_kernel(spirv, options, &spirv->instructions.items[instructions.items[i]],
                       &found.items[i], module);
    return true;
}

bool spirv_translate(const void *bytes, size_t length, const SpirvOptions *options, Module *module,
                     Diagnostics *diagnostics) {
    Arena *scratch = arena_create();
    SpirvModule spirv;
    bool translated =
        spirv_read(scratch, options->request->path, bytes, length, &spirv, diagnostics) &&
        translate_module(&spirv, options, module, diagnostics);
    if (translated && !options->has_facts)
        spirv_record_facts(module->arena, &spirv, &module->facts);
    arena_destroy(scratch);
    return translated;
}
