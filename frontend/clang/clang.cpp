// Sets up a compiler for a job, turns its complaints into ours, and describes the kernels that it
// finds. These share a file because each that includes Clang's headers is slow to build.
#include "frontend/clang/files.h"

extern "C" {
#include "frontend/build_options.h"
}

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/Module.h>

using clang::QualType;
using clang::SourceLocation;
using llvm::StringRef;
namespace diag = clang::diag;

namespace {

const char *keep(Arena *arena, StringRef text) {
    return text.empty() ? "" : arena_strndup(arena, text.data(), text.size());
}

// The command line, or a header of ours.
bool is_built_in(const ClangJob &job, StringRef file) {
    return file.starts_with("<") && file != job.path;
}

Location locate(const ClangJob &job, const clang::SourceManager &sources, SourceLocation where) {
    clang::PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(where));
    if (place.isInvalid() || is_built_in(job, place.getFilename()))
        return {job.path, 0, 0};
    return {keep(job.reader->arena, place.getFilename()), static_cast<int>(place.getLine()),
            static_cast<int>(place.getColumn())};
}

// Diagnostics

std::optional<ObjectionKind> objection_of(unsigned id) {
    switch (id) {
    case diag::err_opencl_invalid_access_qualifier:
        return OBJECTION_ACCESS_QUALIFIER;
    case diag::err_opencl_global_invalid_addr_space:
        return OBJECTION_UNPLACED_CONSTANT;
    case diag::err_opencl_scalar_type_rank_greater_than_vector_type:
        return OBJECTION_WIDE_SCALAR;
    case diag::err_bad_kernel_param_type:
        return OBJECTION_SIZE_ARGUMENT;
    case diag::err_ovl_ambiguous_call:
        return OBJECTION_AMBIGUOUS_CALL;
    default:
        return std::nullopt;
    }
}

// These would differ from chip to chip, or say what we say ourselves.
bool is_noise(unsigned id) {
    return id == diag::warn_double_const_requires_fp64 || id == diag::pp_nonportable_path ||
           id == diag::note_bracket_depth || id == diag::warn_pragma_unsupported_extension ||
           id == diag::warn_pragma_unknown_extension;
}

class DiagnosticCollector final : public clang::DiagnosticConsumer {
  public:
    DiagnosticCollector(ClangJob &job, const clang::CompilerInstance &compiler)
        : job(job), compiler(compiler) {}

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                          const clang::Diagnostic &diagnostic) override {
        unsigned id = diagnostic.getID();
        Location location = {job.path, 0, 0};
        if (diagnostic.hasSourceManager())
            location = locate(job, diagnostic.getSourceManager(), diagnostic.getLocation());
        bool is_error = level >= clang::DiagnosticsEngine::Error;
        bool is_note = level < clang::DiagnosticsEngine::Warning;
        llvm::SmallString<128> message;
        diagnostic.FormatDiagnostic(message);
        // A built-in has dozens of overloads, each a candidate.
        if (is_noise(id) || (is_note && (!location.line || message.starts_with("candidate"))))
            return;
        if (is_error)
            record_objection(diagnostic, location);
        if (id == diag::err_pp_include_too_deep)
            message.append(" (the limit is " + std::to_string(MAX_INCLUDE_DEPTH) + ")");
        bool is_limit =
            id == diag::err_pp_include_too_deep || id == diag::err_bracket_depth_exceeded;
        diagnose(job.reader->diagnostics,
                 is_limit   ? DIAGNOSTIC_LIMIT
                 : is_error ? DIAGNOSTIC_ERROR
                 : is_note  ? DIAGNOSTIC_NOTE
                            : DIAGNOSTIC_WARNING,
                 location, "%s", message.c_str());
    }

  private:
    ClangJob &job;
    const clang::CompilerInstance &compiler;

    // The diagnostic has the two operands' types and ranges.
    clang::CharSourceRange find_scalar(const clang::Diagnostic &diagnostic, Objection &objection) {
        for (unsigned i = 0; i < 2 && diagnostic.getNumRanges() == 2; i++) {
            auto other = QualType::getFromOpaquePtr(
                llvm::bit_cast<void *>(static_cast<uintptr_t>(diagnostic.getRawArg(1 - i))));
            if (const auto *vector = other->getAs<clang::VectorType>()) {
                objection.element_type =
                    keep(job.reader->arena, vector->getElementType().getAsString());
                return clang::Lexer::makeFileCharRange(
                    diagnostic.getRange(i), diagnostic.getSourceManager(), compiler.getLangOpts());
            }
        }
        return {};
    }

    void record_objection(const clang::Diagnostic &diagnostic, Location location) {
        std::optional<ObjectionKind> kind = objection_of(diagnostic.getID());
        if (!kind)
            return;
        const clang::SourceManager &sources = diagnostic.getSourceManager();
        Objection objection = {*kind, location, "", 0, 0, nullptr};
        SourceLocation spelling = sources.getSpellingLoc(diagnostic.getLocation());
        clang::CharSourceRange range = kind == OBJECTION_WIDE_SCALAR
                                           ? find_scalar(diagnostic, objection)
                                           : clang::CharSourceRange::getCharRange(spelling);
        if (range.isValid()) {
            objection.path = keep(job.reader->arena, sources.getFilename(range.getBegin()));
            objection.start = sources.getFileOffset(range.getBegin());
            objection.end = sources.getFileOffset(range.getEnd());
        }
        ARRAY_PUSH(job.reader->arena, &job.objections, objection);
    }
};

// Watching the preprocessor

class Watcher final : public clang::PPCallbacks {
  public:
    Watcher(ClangJob &job, const ReaderFileSystem &files, clang::Preprocessor &preprocessor)
        : job(job), files(files), preprocessor(preprocessor) {
        preprocessor.setPreprocessToken(true);
        preprocessor.setTokenWatcher([this](const clang::Token &token) { watch(token); });
    }

    void InclusionDirective(SourceLocation, const clang::Token &, StringRef name, bool,
                            clang::CharSourceRange range, clang::OptionalFileEntryRef file,
                            StringRef, StringRef, const clang::Module *, bool,
                            clang::SrcMgr::CharacteristicKind) override {
        if (file && files.has_wrong_case(file->getNameAsRequested()))
            source_warn_of_case(job.reader, name.str().c_str(), file->getName().str().c_str(),
                                locate(job, preprocessor.getSourceManager(), range.getBegin()));
    }

    void LexedFileChanged(clang::FileID file, LexedFileChangeReason,
                          clang::SrcMgr::CharacteristicKind, clang::FileID,
                          SourceLocation) override {
        clang::OptionalFileEntryRef entry =
            preprocessor.getSourceManager().getFileEntryRefForID(file);
        in_user_code = entry && !is_built_in(job, entry->getName());
    }

    void MacroExpands(const clang::Token &name, const clang::MacroDefinition &, clang::SourceRange,
                      const clang::MacroArgs *) override {
        classify(name);
        if (passes_limit(name))
            name.getIdentifierInfo()->setHasMacroDefinition(false);
    }

  private:
    ClangJob &job;
    const ReaderFileSystem &files;
    clang::Preprocessor &preprocessor;
    int expanded_tokens = 0; // since the last that came straight from a file

    bool in_user_code = false;
    llvm::SmallPtrSet<const clang::IdentifierInfo *, 32> classified;

    static bool is_double_literal(StringRef number) {
        bool is_hexadecimal = number.starts_with_insensitive("0x");
        return number.find_first_of(is_hexadecimal ? "pP" : ".eE") != StringRef::npos &&
               !number.ends_with_insensitive("f");
    }

    void classify(const clang::Token &token) {
        if (!job.classify_word || !in_user_code || token.isAnnotation() ||
            token.is(clang::tok::raw_identifier))
            return;
        llvm::SmallString<32> buffer;
        if (token.is(clang::tok::numeric_constant) &&
            is_double_literal(preprocessor.getSpelling(token, buffer)))
            job.word_bits |= job.classify_word("double");
        const clang::IdentifierInfo *word = token.getIdentifierInfo();
        if (word && classified.insert(word).second)
            job.word_bits |= job.classify_word(word->getNameStart());
    }

    bool passes_limit(const clang::Token &token) {
        if (expanded_tokens > MAX_EXPANSION_TOKENS)
            return true;
        // A long token counts for several, since ## can double one at each step.
        if (token.getLocation().isMacroID())
            expanded_tokens +=
                1 + (token.isAnnotation() ? 0 : static_cast<int>(token.getLength() / 32));
        else if (token.isNot(clang::tok::eof))
            expanded_tokens = 0;
        if (expanded_tokens <= MAX_EXPANSION_TOKENS)
            return false;
        const clang::SourceManager &sources = preprocessor.getSourceManager();
        diagnose(job.reader->diagnostics, DIAGNOSTIC_LIMIT,
                 locate(job, sources, sources.getExpansionLoc(token.getLocation())),
                 "this macro expands to more than the limit of %d tokens", MAX_EXPANSION_TOKENS);
        preprocessor.getDiagnostics().setSuppressAllDiagnostics(true);
        return true;
    }

    // Clang can't be told to stop, but it winds down if every token is the end of the file.
    void watch(const clang::Token &token) {
        classify(token);
        if (passes_limit(token) && token.isNot(clang::tok::eod)) {
            auto &ending = const_cast<clang::Token &>(token);
            ending.startToken();
            ending.setKind(clang::tok::eof);
        }
    }
};

// Describing kernels

Scalar scalar_of(const clang::ASTContext &context, QualType type) {
    if (type->isHalfType())
        return SCALAR_F16;
    if (type->isRealFloatingType())
        return context.getTypeSize(type) == 64 ? SCALAR_F64 : SCALAR_F32;
    if (!type->isIntegerType())
        return SCALAR_OPAQUE;
    bool is_signed = type->isSignedIntegerType();
    switch (context.getTypeSize(type)) {
    case 8:
        return is_signed ? SCALAR_I8 : SCALAR_U8;
    case 16:
        return is_signed ? SCALAR_I16 : SCALAR_U16;
    case 32:
        return is_signed ? SCALAR_I32 : SCALAR_U32;
    default:
        return is_signed ? SCALAR_I64 : SCALAR_U64;
    }
}

ValueType describe_type(const clang::ASTContext &context, QualType type) {
    if (type->isIncompleteType())
        return {SCALAR_OPAQUE, 1, 1};
    auto bytes = static_cast<int>(context.getTypeSizeInChars(type).getQuantity());
    type = context.getBaseElementType(type).getAtomicUnqualifiedType();
    if (const auto *vector = type->getAs<clang::VectorType>())
        return {scalar_of(context, vector->getElementType()),
                static_cast<int>(vector->getNumElements()), bytes};
    return {scalar_of(context, type), 1, bytes};
}

ImageShape shape_of(StringRef image_type) {
    return image_type.contains("1d_buffer")  ? SHAPE_BUFFER
           : image_type.contains("1d_array") ? SHAPE_1D_ARRAY
           : image_type.contains("2d_array") ? SHAPE_2D_ARRAY
           : image_type.contains("1d")       ? SHAPE_1D
           : image_type.contains("3d")       ? SHAPE_3D
                                             : SHAPE_2D;
}

Argument describe_argument(Arena *arena, const clang::ParmVarDecl &parameter) {
    const clang::ASTContext &context = parameter.getASTContext();
    QualType type = parameter.getType().getCanonicalType();
    Argument argument = {};
    argument.name = keep(arena, parameter.getName());
    if (type->isImageType()) {
        std::string spelling = type.getAsString();
        argument.kind = ARGUMENT_IMAGE;
        argument.type = {SCALAR_F32, 4, 4 * sizeof(float)};
        argument.shape = shape_of(spelling);
        argument.read_only = StringRef(spelling).contains("read_only");
    } else if (type->isSamplerT()) {
        argument.kind = ARGUMENT_SAMPLER;
    } else if (type->isPointerType()) {
        clang::LangAS space = type->getPointeeType().getAddressSpace();
        argument.kind = space == clang::LangAS::opencl_local ? ARGUMENT_LOCAL : ARGUMENT_BUFFER;
        argument.type = describe_type(context, type->getPointeeType());
        argument.read_only = space == clang::LangAS::opencl_constant;
    } else {
        argument.type = describe_type(context, type);
    }
    return argument;
}

Kernel describe_kernel(const ClangJob &job, Arena *arena, const clang::FunctionDecl &function) {
    Kernel kernel = {};
    kernel.name = keep(arena, function.getName());
    kernel.location =
        locate(job, function.getASTContext().getSourceManager(), function.getLocation());
    kernel.language = job.reader->request->language;
    kernel.stage = STAGE_COMPUTE;
    for (const clang::ParmVarDecl *parameter : function.parameters())
        ARRAY_PUSH(arena, &kernel.arguments, describe_argument(arena, *parameter));
    if (const auto *size = function.getAttr<clang::ReqdWorkGroupSizeAttr>()) {
        kernel.required_local[0] = static_cast<int>(size->getXDim());
        kernel.required_local[1] = static_cast<int>(size->getYDim());
        kernel.required_local[2] = static_cast<int>(size->getZDim());
    }
    return kernel;
}

// Running

// Makes every helper `inline`, so that code is generated only for those that are called.
class HelperDeferrer final : public clang::ASTConsumer {
    bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
        for (clang::Decl *declaration : group) {
            auto *function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
            if (!function || function->hasAttr<clang::OpenCLKernelAttr>() || !function->hasBody())
                continue;
            function->dropAttr<clang::NoInlineAttr>();
            function->dropAttr<clang::OptimizeNoneAttr>();
            for (clang::FunctionDecl *form : function->redecls())
                form->setInlineSpecified(true);
        }
        return true;
    }
};

class CompileAction final : public clang::ASTFrontendAction {
  public:
    CompileAction(const ClangJob &job, Module &module) : job(job), module(module) {}

  private:
    const ClangJob &job;
    Module &module;
    clang::CodeGenerator *generator = nullptr;

    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                          StringRef) override {
        generator = clang::CreateLLVMCodeGen(
            compiler.getDiagnostics(), "", &compiler.getVirtualFileSystem(),
            compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(),
            compiler.getCodeGenOpts(), *llvm::unwrap(module.context));
        std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
        consumers.push_back(std::make_unique<HelperDeferrer>());
        consumers.emplace_back(generator);
        return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
    }

    void EndSourceFileAction() override {
        if (diagnostics_failed(job.reader->diagnostics) || !generator->GetModule())
            return;
        delete llvm::unwrap(module.ir);
        module.ir = llvm::wrap(generator->ReleaseModule());
        list_kernels(*getCompilerInstance().getASTContext().getTranslationUnitDecl());
    }

    void list_kernels(const clang::DeclContext &scope) {
        for (const clang::Decl *declaration : scope.decls()) {
            if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
                list_kernels(*llvm::cast<clang::DeclContext>(declaration));
            const auto *function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
            if (!function || !function->hasAttr<clang::OpenCLKernelAttr>() ||
                !function->doesThisDeclarationHaveABody())
                continue;
            ModuleKernel kernel = {};
            kernel.kernel = describe_kernel(job, module.arena, *function);
            kernel.function = llvm::wrap(
                llvm::unwrap(module.ir)->getFunction(generator->GetMangledName(function)));
            if (kernel.function)
                ARRAY_PUSH(module.arena, &module.kernels, kernel);
        }
    }
};

class PrintAction final : public clang::PreprocessorFrontendAction {
  public:
    std::string output;

  private:
    void ExecuteAction() override {
        clang::CompilerInstance &compiler = getCompilerInstance();
        llvm::raw_string_ostream stream(output);
        clang::DoPrintPreprocessedInput(compiler.getPreprocessor(), &stream,
                                        compiler.getPreprocessorOutputOpts());
    }
};

class ScanAction final : public clang::PreprocessorFrontendAction {
  public:
    ScanAction(const ClangJob &job, llvm::function_ref<void(const ClangToken &)> take)
        : job(job), take(take) {}

  private:
    const ClangJob &job;
    llvm::function_ref<void(const ClangToken &)> take;

    void find_source(const clang::Token &token, ClangToken &found) const {
        const clang::SourceManager &sources = getCompilerInstance().getSourceManager();
        SourceLocation start = sources.getSpellingLoc(token.getLocation());
        unsigned length = token.getLength();
        found.is_stringified = sources.isWrittenInScratchSpace(start);
        if (found.is_stringified) {
            clang::CharSourceRange use = sources.getExpansionRange(token.getLocation());
            start = use.getBegin();
            length = sources.isWrittenInSameFile(start, use.getEnd())
                         ? sources.getFileOffset(use.getEnd()) - sources.getFileOffset(start)
                         : 0;
        }
        found.location = locate(job, sources, start);
        found.source = sources.getCharacterData(start);
        found.source_end = found.source + length;
    }

    void ExecuteAction() override {
        clang::Preprocessor &preprocessor = getCompilerInstance().getPreprocessor();
        preprocessor.getDiagnostics().setSuppressAllDiagnostics(true);
        preprocessor.SetSuppressIncludeNotFoundError(true);
        preprocessor.IgnorePragmas();
        preprocessor.EnterMainSourceFile();
        clang::Token token;
        for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) {
            if (token.isAnnotation())
                continue;
            std::string spelling = preprocessor.getSpelling(token);
            ClangToken found = {};
            found.spelling = spelling.c_str();
            found.is_string = clang::tok::isStringLiteral(token.getKind());
            if (found.is_string)
                find_source(token, found);
            take(found);
        }
    }
};

void apply_request(const ClangJob &job, clang::CompilerInstance &compiler) {
    BuildOptions options = build_options_of(job.reader->arena, job.reader->request->build_options);
    clang::PreprocessorOptions &preprocessing = compiler.getPreprocessorOpts();
    for (const MacroOption &macro : llvm::ArrayRef(options.macros.items, options.macros.count))
        preprocessing.Macros.emplace_back(macro.text, macro.undefine);
    for (int i = 0; i < options.forced_includes.count; i++)
        preprocessing.Includes.emplace_back(options.forced_includes.items[i]);
    StringList folders = source_include_folders(job.reader);
    for (const char *folder : llvm::ArrayRef(folders.items, folders.count))
        compiler.getHeaderSearchOpts().AddPath(folder, clang::frontend::Angled, false, true);
}

bool run(ClangJob &job, clang::FrontendAction &action) {
    clang::CompilerInstance compiler;
    DiagnosticCollector collector(job, compiler);
    compiler.createDiagnostics(&collector, false);
    std::vector<const char *> arguments = {"-nostdsysteminc", "-nobuiltininc", "-ferror-limit",
                                           "50"};
    arguments.insert(arguments.end(), job.arguments.items,
                     job.arguments.items + job.arguments.count);
    if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments,
                                                   compiler.getDiagnostics()))
        return false;
    compiler.createDiagnostics(&collector, false); // again, now with the options on warnings
    apply_request(job, compiler);
    auto files = llvm::makeIntrusiveRefCnt<ReaderFileSystem>(job);
    compiler.createFileManager(files);

    // Clang would take "-" to mean standard input, which has been read by now.
    clang::FrontendInputFile input(strcmp(job.path, "-") == 0 ? "./-" : job.path,
                                   compiler.getFrontendOpts().DashX);
    if (!compiler.createTarget() || !action.BeginSourceFile(compiler, input))
        return false;
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<Watcher>(job, *files, preprocessor));
    llvm::consumeError(action.Execute());
    action.EndSourceFile();
    return !diagnostics_failed(job.reader->diagnostics);
}

} // namespace

bool clang_compile(ClangJob *job, Module *module) {
    CompileAction action(*job, *module);
    return run(*job, action);
}

bool clang_scan(ClangJob *job, void (*take)(void *state, const ClangToken *token), void *state) {
    auto hand_over = [=](const ClangToken &token) { take(state, &token); };
    ScanAction action(*job, hand_over);
    return run(*job, action);
}

const char *clang_preprocess(ClangJob *job) {
    PrintAction action;
    return run(*job, action) ? keep(job->reader->arena, action.output) : nullptr;
}
