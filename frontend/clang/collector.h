// Turns Clang's complaints into our diagnostics, and notes those that a repair could answer.
#pragma once

#include "frontend/clang/places.h"

#include <clang/AST/Type.h>
#include <clang/Basic/DiagnosticFrontend.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Lexer.h>

inline std::optional<DialectErrorKind> dialect_error_of(unsigned id) {
    switch (id) {
    case clang::diag::err_opencl_invalid_access_qualifier:
        return DIALECT_ERROR_ACCESS_QUALIFIER;
    case clang::diag::err_opencl_global_invalid_addr_space:
        return DIALECT_ERROR_UNPLACED_CONSTANT;
    case clang::diag::err_opencl_scalar_type_rank_greater_than_vector_type:
        return DIALECT_ERROR_WIDE_SCALAR;
    case clang::diag::err_bad_kernel_param_type:
        return DIALECT_ERROR_SIZE_ARGUMENT;
    case clang::diag::err_ovl_ambiguous_call:
        return DIALECT_ERROR_AMBIGUOUS_CALL;
    default:
        return std::nullopt;
    }
}

// These would differ from chip to chip, or say what we say ourselves.
inline bool is_noise(unsigned id) {
    return id == clang::diag::warn_double_const_requires_fp64 ||
           id == clang::diag::pp_nonportable_path || id == clang::diag::note_bracket_depth ||
           id == clang::diag::warn_pragma_unsupported_extension ||
           id == clang::diag::warn_pragma_unknown_extension;
}

// In C, a declaration that starts with an unknown name is taken for an expression.
inline bool starts_declaration(const clang::Diagnostic &error) {
    const clang::SourceManager &sources = error.getSourceManager();
    auto [file, offset] = sources.getDecomposedSpellingLoc(error.getLocation());
    llvm::StringRef text = sources.getBufferData(file), before = text.take_front(offset).rtrim();
    llvm::StringRef after =
        text.substr(offset)
            .drop_while([](char c) { return clang::isAsciiIdentifierContinue(c); })
            .ltrim(" \t");
    if (before.ends_with(";") || before.ends_with("{") || before.ends_with("}"))
        after = after.ltrim("* ");
    return !after.empty() && clang::isAsciiIdentifierStart(after.front());
}

// Where Clang's words would mislead, ours replace them.
inline Diagnostic describe_error(Arena *arena, const clang::Diagnostic &error, Location location) {
    llvm::SmallString<128> text;
    error.FormatDiagnostic(text);
    llvm::StringRef message = text;
    unsigned id = error.getID();
    if (id == clang::diag::err_builtin_needs_feature)
        return {DIAGNOSTIC_UNSUPPORTED, location,
                keep(arena,
                     ("this chip has no " + message.split('\'').second.split('\'').first).str())};
    if (message.starts_with("cannot compile this builtin function"))
        return {DIAGNOSTIC_UNSUPPORTED, location, "this chip has no such built-in function"};
    if (id == clang::diag::err_pp_include_too_deep)
        return {DIAGNOSTIC_LIMIT, location,
                arena_printf(arena, "%s (the limit is %d)", text.c_str(), MAX_INCLUDE_DEPTH)};
    if (message.starts_with("use of undeclared identifier") && starts_declaration(error))
        return {DIAGNOSTIC_ERROR, location,
                keep(arena, ("unknown type name " + message.substr(message.find('\''))).str())};
    return {id == clang::diag::err_bracket_depth_exceeded ? DIAGNOSTIC_LIMIT : DIAGNOSTIC_ERROR,
            location, keep(arena, message)};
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
        Diagnostic found = {is_note ? DIAGNOSTIC_NOTE : DIAGNOSTIC_WARNING, location,
                            message.c_str()};
        if (is_error) {
            record_dialect_error(diagnostic, location);
            found = describe_error(job.reader->arena, diagnostic, location);
        }
        diagnose(job.reader->diagnostics, found.kind, location, "%s", found.message);
    }

  private:
    ClangJob &job;
    const clang::CompilerInstance &compiler;

    // The diagnostic has the two operands' types and ranges.
    clang::CharSourceRange find_scalar(const clang::Diagnostic &diagnostic, DialectError &error) {
        for (unsigned i = 0; i < 2 && diagnostic.getNumRanges() == 2; i++) {
            auto other = clang::QualType::getFromOpaquePtr(
                llvm::bit_cast<void *>(static_cast<uintptr_t>(diagnostic.getRawArg(1 - i))));
            if (const auto *vector = other->getAs<clang::VectorType>()) {
                error.element_type =
                    keep(job.reader->arena, vector->getElementType().getAsString());
                return clang::Lexer::makeFileCharRange(
                    diagnostic.getRange(i), diagnostic.getSourceManager(), compiler.getLangOpts());
            }
        }
        return {};
    }

    void record_dialect_error(const clang::Diagnostic &diagnostic, Location location) {
        std::optional<DialectErrorKind> kind = dialect_error_of(diagnostic.getID());
        if (!kind)
            return;
        const clang::SourceManager &sources = diagnostic.getSourceManager();
        DialectError error = {*kind, location, "", 0, 0, nullptr};
        clang::SourceLocation spelling = sources.getSpellingLoc(diagnostic.getLocation());
        clang::CharSourceRange range = kind == DIALECT_ERROR_WIDE_SCALAR
                                           ? find_scalar(diagnostic, error)
                                           : clang::CharSourceRange::getCharRange(spelling);
        if (range.isValid()) {
            error.path = keep(job.reader->arena, sources.getFilename(range.getBegin()));
            error.start = sources.getFileOffset(range.getBegin());
            error.end = sources.getFileOffset(range.getEnd());
        }
        ARRAY_PUSH(job.reader->arena, &job.dialect_errors, error);
    }
};
