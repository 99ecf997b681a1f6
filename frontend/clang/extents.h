// Clang's source ranges as the ranges and extents of facts.h.
#pragma once

#include "frontend/clang/places.h"

#include <clang/Lex/Lexer.h>

class ExtentFinder {
  public:
    ExtentFinder(ClangJob &job, const clang::SourceManager &sources,
                 const clang::LangOptions &language)
        : job(job), sources(sources), language(language) {}

    // As in the line tables.
    Location location(clang::SourceLocation where) {
        return locate_in_user_file(job, sources, where);
    }

    SourceRange range(clang::SourceRange tokens) {
        return convert(sources.getExpansionRange(tokens));
    }

    // A macro that stands for just this expression or statement counts as its text.
    Extent extent(clang::SourceRange tokens) {
        clang::CharSourceRange text = clang::Lexer::makeFileCharRange(
            clang::CharSourceRange::getTokenRange(tokens), sources, language);
        if (text.isInvalid() && sources.isWrittenInSameFile(tokens.getBegin(), tokens.getEnd()))
            text = clang::CharSourceRange::getTokenRange(sources.getSpellingLoc(tokens.getBegin()),
                                                         sources.getSpellingLoc(tokens.getEnd()));
        return {range(tokens), editable(text),
                tokens.getBegin().isMacroID() || tokens.getEnd().isMacroID()};
    }

    // The token itself, through any macros.
    Extent token(clang::SourceLocation where) {
        return {range(where),
                editable(clang::CharSourceRange::getTokenRange(sources.getSpellingLoc(where))),
                where.isMacroID()};
    }

    // The line of the directive that starts here, without a comment at its end.
    SourceRange directive(clang::SourceLocation start) {
        if (start.isMacroID())
            return {};
        // Clang places a pragma at its name, past the #.
        start =
            start.getLocWithOffset(1 - static_cast<int>(sources.getSpellingColumnNumber(start)));
        start = start.getLocWithOffset(
            static_cast<int>(strspn(sources.getCharacterData(start), " \t")));
        llvm::StringRef text = sources.getCharacterData(start);
        text = text.split('\n').first.split("//").first.split("/*").first.rtrim();
        return text.starts_with("#") && !text.ends_with("\\")
                   ? editable(clang::CharSourceRange::getCharRange(
                         start, start.getLocWithOffset(static_cast<int>(text.size()))))
                   : SourceRange{};
    }

    // Where the user wrote the name of the macro of ours that a token is from; else the token.
    clang::SourceLocation written_by_user(clang::SourceLocation where) const {
        auto is_ours = [&](clang::SourceLocation place) {
            llvm::StringRef file = sources.getFilename(sources.getSpellingLoc(place));
            return is_built_in(job, file);
        };
        while (where.isMacroID() && is_ours(where))
            where = sources.getImmediateMacroCallerLoc(where);
        return where;
    }

    const char *spelling(clang::SourceLocation where) const {
        llvm::SmallString<32> buffer;
        return keep(job.reader->arena, clang::Lexer::getSpelling(sources.getSpellingLoc(where),
                                                                 buffer, sources, language));
    }

  private:
    ClangJob &job;
    const clang::SourceManager &sources;
    const clang::LangOptions &language;
    llvm::DenseMap<clang::FileID, bool> unchanged;

    SourceRange convert(clang::CharSourceRange text) {
        text = clang::Lexer::getAsCharRange(text, sources, language);
        Location start = location(text.getBegin()), end = location(text.getEnd());
        if (!start.file || start.file != end.file)
            return {};
        return {start.file, start.line, start.column, end.line, end.column};
    }

    // Clang may have seen a repaired file, or the contents of a host's strings.
    bool is_as_saved(clang::FileID file) {
        auto [known, is_new] = unchanged.try_emplace(file, false);
        clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
        if (!is_new || !entry)
            return known->second;
        for (const SourceFile &saved :
             llvm::ArrayRef(job.reader->files->items, job.reader->files->count))
            if (entry->getName() == saved.path)
                known->second = sources.getBufferData(file).starts_with({saved.text, saved.length});
        return known->second;
    }

    SourceRange editable(clang::CharSourceRange text) {
        if (text.isInvalid() || !is_as_saved(sources.getFileID(text.getBegin())))
            return {};
        // After #line, a location no longer says where the text is.
        SourceRange found = convert(text);
        bool is_in_place =
            found.file && sources.getFilename(text.getBegin()) == found.file &&
            static_cast<int>(sources.getSpellingLineNumber(text.getBegin())) == found.line;
        return is_in_place ? found : SourceRange{};
    }
};
