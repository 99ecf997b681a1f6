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

// The file is NULL where the place is in none of the user's.
inline Location locate_in_user_file(ClangJob &job, const clang::SourceManager &sources,
                                    clang::SourceLocation where) {
    clang::PresumedLoc place = sources.getPresumedLoc(where);
    if (place.isInvalid() || is_built_in(job, place.getFilename()))
        return {};
    if (!job.last_file || strcmp(job.last_file, place.getFilename()) != 0)
        job.last_file = keep(job.reader->arena, place.getFilename());
    return {job.last_file, static_cast<int>(place.getLine()), static_cast<int>(place.getColumn())};
}

// The place to show in a message.
inline Location locate(ClangJob &job, const clang::SourceManager &sources,
                       clang::SourceLocation where) {
    Location location = locate_in_user_file(job, sources, sources.getFileLoc(where));
    return location.file ? location : Location{job.path, 0, 0};
}
