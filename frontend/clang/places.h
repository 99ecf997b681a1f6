// Clang's strings and source locations as ours.
#pragma once

extern "C" {
#include "frontend/clang/clang.h"
}

#include <clang/Basic/SourceManager.h>

inline const char *keep(Arena *arena, llvm::StringRef text) {
    return text.empty() ? "" : arena_strndup(arena, text.data(), text.size());
}

// The command line, or a header of ours.
inline bool is_built_in(const ClangJob &job, llvm::StringRef file) {
    return file.starts_with("<") && file != job.path;
}

inline Location locate(const ClangJob &job, const clang::SourceManager &sources,
                       clang::SourceLocation where) {
    clang::PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(where));
    if (place.isInvalid() || is_built_in(job, place.getFilename()))
        return {job.path, 0, 0};
    return {keep(job.reader->arena, place.getFilename()), static_cast<int>(place.getLine()),
            static_cast<int>(place.getColumn())};
}
