// The passes that steer LLVM's unroller, and that leave a mark of what it did.
#pragma once

#include "frontend/finish/failure.h"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

// Has the unroller follow a pragma however long the loop, up to the limit, and keeps it from
// peeling. HIP keeps LLVM's own limit, as under hipcc.
struct PlanUnrolling : llvm::PassInfoMixin<PlanUnrolling> {
    const Module &module;
    std::optional<Failure> &failure;

    PlanUnrolling(const Module &module, std::optional<Failure> &failure)
        : module(module), failure(failure) {}

    static bool wants_all_copies(const llvm::Loop &loop) {
        return llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") ||
               llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.full");
    }

    static double copies(const llvm::Loop &loop, llvm::ScalarEvolution &evolution) {
        double trips = evolution.getSmallConstantTripCount(&loop);
        double count = llvm::getIntLoopAttribute(&loop, "llvm.loop.unroll.count", 1);
        if (trips == 0)
            return count;
        return wants_all_copies(loop) ? trips : std::min(trips, count);
    }

    static double unrolled_size(const llvm::Loop &loop,
                                llvm::LoopStandardAnalysisResults &results) {
        double size = 0;
        for (const llvm::BasicBlock *block : loop.blocks())
            if (results.LI.getLoopFor(block) == &loop)
                size += static_cast<double>(block->size());
        for (const llvm::Loop *inner : loop)
            size += unrolled_size(*inner, results);
        return size * copies(loop, results.SE);
    }

    llvm::PreservedAnalyses run(llvm::Loop &loop, llvm::LoopAnalysisManager &,
                                llvm::LoopStandardAnalysisResults &results, llvm::LPMUpdater &) {
        llvm::addStringMetadataToLoop(&loop, "llvm.loop.peeled.count", INT16_MAX);
        if (!failure && copies(loop, results.SE) > 1 &&
            unrolled_size(loop, results) > MAX_UNROLLED_SIZE) {
            Location location =
                module_location(&module, llvm::wrap(loop.getHeader()->getTerminator()));
            if (llvm::DebugLoc start = loop.getStartLoc())
                location = {location.file, static_cast<int>(start.getLine()),
                            static_cast<int>(start.getCol())};
            failure = Failure{DIAGNOSTIC_LIMIT, location,
                              "unrolled as asked, this loop passes the limit of " +
                                  std::to_string(MAX_UNROLLED_SIZE) + " instructions"};
        }
        if (failure)
            for (llvm::Loop *nested : loop.getLoopsInPreorder())
                nested->setLoopAlreadyUnrolled();
        else if (wants_all_copies(loop) && results.SE.getSmallConstantTripCount(&loop) &&
                 module.kernels.items[0].kernel.language != LANGUAGE_HIP)
            llvm::addStringMetadataToLoop(&loop, "llvm.loop.unroll.full", 1);
        return llvm::PreservedAnalyses::all();
    }
};

constexpr const char *COPIES = "kanalyze.copies", *REST = "kanalyze.rest";

// Chooses how many copies of its body a loop that stays a loop gets. Unasked, as by AMD's compiler
// for GCN, that is a small innermost one, by a factor of its known count.
struct PlanCopies : llvm::PassInfoMixin<PlanCopies> {
    bool unasked;

    explicit PlanCopies(bool unasked) : unasked(unasked) {}

    static int fitting_copies(const llvm::Loop &loop, unsigned trips) {
        enum { MOST_COPIES = 32, MOST_INSTRUCTIONS = 150, COUNTING_INSTRUCTIONS = 3 };
        int size = -COUNTING_INSTRUCTIONS;
        for (const llvm::BasicBlock *block : loop.blocks())
            size += static_cast<int>(std::distance(block->getFirstNonPHIIt(), block->end()));
        int copies = std::min<int>(MOST_COPIES, MOST_INSTRUCTIONS / std::max(size, 1));
        while (copies > 1 && (trips % copies || trips / copies < 2))
            copies--;
        return copies;
    }

    // Of a loop that was too long for its pragma to unroll it wholly.
    static int copies_within_limit(const llvm::Loop &loop, unsigned trips) {
        enum { MOST_INSTRUCTIONS = 16 * 1024 }; // LLVM's pragma-unroll-threshold
        size_t size = 1;
        for (const llvm::BasicBlock *block : loop.blocks())
            size += static_cast<size_t>(std::distance(block->getFirstNonPHIIt(), block->end()));
        auto copies = static_cast<unsigned>(std::min<size_t>(trips, MOST_INSTRUCTIONS / size));
        while (copies > 1 && trips % copies)
            copies--;
        return static_cast<int>(copies);
    }

    // Gives the attributes of the loop that the unroller leaves for the trips that remain.
    static void name_the_rest(llvm::Loop &loop, int copies) {
        llvm::LLVMContext &context = loop.getHeader()->getContext();
        auto attribute = [&](llvm::StringRef name, int value) {
            return llvm::MDNode::get(context, {llvm::MDString::get(context, name),
                                               llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(
                                                   llvm::Type::getInt32Ty(context), value))});
        };
        llvm::MDNode *rest = llvm::MDNode::get(
            context, {llvm::MDString::get(context, "llvm.loop.unroll.followup_remainder"),
                      attribute(COPIES, copies), attribute(REST, 1),
                      attribute("llvm.loop.unroll.disable", 1)});
        loop.setLoopID(llvm::makePostTransformationMetadata(context, loop.getLoopID(), {}, {rest}));
    }

    llvm::PreservedAnalyses run(llvm::Loop &loop, llvm::LoopAnalysisManager &,
                                llvm::LoopStandardAnalysisResults &results,
                                llvm::LPMUpdater &) const {
        int copies = llvm::getIntLoopAttribute(&loop, "llvm.loop.unroll.count", 1);
        if (unasked && loop.isInnermost() && loop.getExitingBlock() && loop.getStartLoc() &&
            llvm::hasUnrollTransformation(&loop) == llvm::TM_Unspecified)
            copies = fitting_copies(loop, results.SE.getSmallConstantTripCount(&loop));
        unsigned trips = results.SE.getSmallConstantTripCount(&loop);
        bool is_too_long = trips && llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable");
        if (is_too_long)
            copies = copies_within_limit(loop, trips);
        if (is_too_long && copies <= 1)
            loop.setLoopAlreadyUnrolled(); // else LLVM would make copies that leave no mark
        if (copies > 1) {
            llvm::addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", copies);
            llvm::addStringMetadataToLoop(&loop, COPIES, copies);
            name_the_rest(loop, copies);
        }
        return llvm::PreservedAnalyses::all();
    }
};

// Structuring drops a loop's metadata, so its instructions' places take the mark, as a
// discriminator.
struct MarkCopies : llvm::PassInfoMixin<MarkCopies> {
    static llvm::PreservedAnalyses run(llvm::Loop &loop, llvm::LoopAnalysisManager &,
                                       llvm::LoopStandardAnalysisResults &results,
                                       llvm::LPMUpdater &) {
        int copies = llvm::getIntLoopAttribute(&loop, COPIES, 1);
        if (copies == 1 || llvm::findOptionMDForLoop(&loop, "llvm.loop.unroll.count"))
            return llvm::PreservedAnalyses::all();
        bool is_rest = llvm::getBooleanLoopAttribute(&loop, REST);
        for (llvm::BasicBlock *block : loop.blocks())
            for (llvm::Instruction &instruction : *block)
                if (results.LI.getLoopFor(block) == &loop && instruction.getDebugLoc())
                    instruction.setDebugLoc(
                        instruction.getDebugLoc()->cloneWithDiscriminator(2 * copies + is_rest));
        return llvm::PreservedAnalyses::all();
    }
};
