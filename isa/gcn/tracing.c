#include "isa/gcn/tracing.h"

#include "isa/gcn/build.h"

#include <stdio.h>

static LLVMMetadataRef create_scope(const Lowering *lowering) {
    // LLVM's C interface passes this kind on but has no name for it: .loc lines and no sections.
    const LLVMDWARFEmissionKind directives_only = LLVMDWARFEmissionLineTablesOnly + 1;
    bridge_drop_named_metadata(lowering->ir, "llvm.dbg.cu");
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(lowering->ir);
    LLVMMetadataRef file = LLVMDIBuilderCreateFile(builder, "ir", 2, "", 0);
    LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageC99, file, "", 0, true, "", 0, 0,
                                   "", 0, directives_only, 0, false, false, "", 0, "", 0);
    LLVMMetadataRef type =
        LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero);
    LLVMMetadataRef scope = LLVMDIBuilderCreateFunction(builder, file, "", 0, "", 0, file, 0, type,
                                                        false, true, 0, LLVMDIFlagZero, true);
    LLVMDIBuilderFinalize(builder);
    LLVMDisposeDIBuilder(builder);
    return scope;
}

Tracing tracing_begin(Lowering *lowering) {
    Tracing tracing = {.subprogram = LLVMGetSubprogram(lowering->entry),
                       .loop_kind = metadata_kind(lowering, "llvm.loop")};
    ARRAY_PUSH(lowering->scratch, &tracing.lines, (TracedLine){0});
    LLVMMetadataRef scope = create_scope(lowering);
    LLVMSetSubprogram(lowering->entry, scope);
    FOR_EACH_BLOCK (block, lowering->entry) {
        char name[16];
        int length = snprintf(name, sizeof name, "b%d", tracing.lines.count);
        LLVMSetValueName2(LLVMBasicBlockAsValue(block), name, length);
        FOR_EACH_INSTRUCTION (instruction, block) {
            TracedLine line = {.debug_location = LLVMInstructionGetDebugLoc(instruction),
                               .loop = LLVMGetMetadata(instruction, tracing.loop_kind),
                               .location = module_location(lowering->module, instruction)};
            LLVMSetMetadata(instruction, tracing.loop_kind, NULL);
            if (LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
                LLVMSetMetadata(instruction, metadata_kind(lowering, "srcloc"),
                                LLVMMDNodeInContext(lowering->module->context,
                                                    VALUES(int32(lowering, tracing.lines.count)),
                                                    1));
            LLVMInstructionSetDebugLoc(
                instruction, LLVMDIBuilderCreateDebugLocation(lowering->module->context,
                                                              tracing.lines.count, 0, scope, NULL));
            ARRAY_PUSH(lowering->scratch, &tracing.lines, line);
        }
    }
    return tracing;
}

static TracedAccess access_through(LLVMValueRef instruction, unsigned pointer_operand) {
    LLVMTypeRef pointer = LLVMTypeOf(LLVMGetOperand(instruction, pointer_operand));
    return (TracedAccess){LLVMIsAMemIntrinsic(instruction) ? NULL : instruction,
                          (int)LLVMGetPointerAddressSpace(pointer)};
}

static void note_access(TracedLine *line, LLVMValueRef instruction) {
    Neutral operation = neutral_of(instruction);
    if (operation == NEUTRAL_IMAGE_WRITE || operation == NEUTRAL_IMAGE_ATOMIC)
        line->write = (TracedAccess){instruction, -1};
    else if (operation == NEUTRAL_IMAGE_SAMPLE || operation == NEUTRAL_IMAGE_FETCH ||
             operation == NEUTRAL_IMAGE_READ || operation == NEUTRAL_IMAGE_LEVEL)
        line->read = (TracedAccess){instruction, -1};
    else if (LLVMIsALoadInst(instruction) && !line->read.instruction)
        line->read = access_through(instruction, 0);
    else if (LLVMIsAStoreInst(instruction))
        line->write = access_through(instruction, 1);
    else if (is_atomic_update(instruction))
        line->read = line->write = access_through(instruction, 0);
    else if (LLVMIsAMemIntrinsic(instruction))
        line->write = access_through(instruction, 0);
    if (LLVMIsAMemCpyInst(instruction) || LLVMIsAMemMoveInst(instruction))
        line->read = access_through(instruction, 1);
}

void tracing_end(Tracing *tracing, LLVMValueRef function) {
    LLVMSetSubprogram(function, tracing->subprogram);
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            LLVMMetadataRef traced = LLVMInstructionGetDebugLoc(instruction);
            TracedLine *line = &tracing->lines.items[traced ? LLVMDILocationGetLine(traced) : 0];
            if (line != tracing->lines.items)
                note_access(line, instruction);
            LLVMInstructionSetDebugLoc(instruction, line->debug_location);
            if (line->loop && LLVMIsABranchInst(instruction))
                LLVMSetMetadata(instruction, tracing->loop_kind, line->loop);
        }
    }
}
