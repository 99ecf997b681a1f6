// Inlines from the leaves up, so that each function is cleaned up once, before it is copied.
#pragma once

#include "frontend/finish/failure.h"
#include "frontend/finish/late_builtins.h"
#include "frontend/finish/runner.h"

#include <llvm/IR/DebugInfoMetadata.h>

constexpr llvm::StringRef CLEAN_UP = "sroa<modify-cfg>,early-cse,simplifycfg";

// What is inlined from a function without lines takes the call's place, and so its scope. A block
// at line 0, which no source has, tells the two apart.
inline void mark_as_builtin(llvm::CallInst &call) {
    const llvm::DILocation *place = call.getDebugLoc();
    if (!place)
        return;
    auto *block =
        llvm::DILexicalBlock::get(call.getContext(), place->getScope(), place->getFile(), 0, 0);
    call.setDebugLoc(llvm::DILocation::get(call.getContext(), place->getLine(), place->getColumn(),
                                           block, place->getInlinedAt()));
}

inline bool is_marked_as_builtin(const llvm::Instruction &instruction) {
    const llvm::DILocation *place = instruction.getDebugLoc();
    const auto *block = llvm::dyn_cast_or_null<llvm::DILexicalBlock>(
        place ? place->getScope()->getNonLexicalBlockFileScope() : nullptr);
    return block && block->getLine() == 0;
}

class Inliner {
  public:
    explicit Inliner(const Module &module) : module(module) {}

    // Before any work is done, since the code can double at each level of calls.
    std::optional<Failure> measure(llvm::Function &function) {
        if (sizes.contains(&function))
            return std::nullopt;
        active.insert(&function);
        size_t size = function.getInstructionCount();
        for (llvm::CallInst *call : calls_to_definitions(function)) {
            llvm::Function &callee = *call->getCalledFunction();
            if (active.contains(&callee))
                return failure_at(call, DIAGNOSTIC_ERROR,
                                  llvm::Twine("'") +
                                      demangled_name(module.arena, callee.getName().str().c_str()) +
                                      "' is recursive, which a kernel can't be");
            if (std::optional<Failure> failure = measure(callee))
                return failure;
            size += sizes[&callee];
            if (size > MAX_INLINED_SIZE)
                return failure_at(call, DIAGNOSTIC_LIMIT,
                                  "with its calls inlined this function passes the limit of " +
                                      llvm::Twine(MAX_INLINED_SIZE) + " instructions");
        }
        active.erase(&function);
        sizes[&function] = size;
        return std::nullopt;
    }

    void flatten(llvm::Function &function) {
        if (!flattened.insert(&function).second)
            return;
        std::vector<llvm::CallInst *> calls = calls_to_definitions(function);
        // Last first: inlining moves what follows the call to a new block.
        for (llvm::CallInst *call : llvm::reverse(calls)) {
            flatten(*call->getCalledFunction());
            if (!call->getCalledFunction()->getSubprogram())
                mark_as_builtin(*call);
            if (call->getCalledFunction()->hasFnAttribute(INLINED_LATE))
                continue;
            llvm::InlineFunctionInfo information;
            llvm::InlineFunction(*call, information, false, nullptr, /*InsertLifetime=*/false);
        }
        if (!calls.empty() || function.getSubprogram())
            runner.run(function, CLEAN_UP);
        consider_inlining_late(function);
    }

  private:
    const Module &module;
    PassRunner runner;
    llvm::DenseMap<llvm::Function *, size_t> sizes;
    llvm::SmallPtrSet<llvm::Function *, 16> active, flattened;

    Failure failure_at(llvm::CallInst *call, DiagnosticKind kind, const llvm::Twine &message) {
        active.clear();
        return {kind, module_location(&module, llvm::wrap(call)), message.str()};
    }

    static std::vector<llvm::CallInst *> calls_to_definitions(llvm::Function &function) {
        std::vector<llvm::CallInst *> calls;
        for (llvm::Instruction &instruction : llvm::instructions(function))
            if (auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
                if (call->getCalledFunction() && !call->getCalledFunction()->isDeclaration())
                    calls.push_back(call);
        return calls;
    }
};
