#include "frontend/clang/files.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace {

vfs::Status make_status(StringRef path, sys::fs::file_type type, size_t size) {
    vfs::Status status(path, sys::fs::UniqueID(static_cast<uint64_t>(type), hash_value(path)), {},
                       0, 0, size, type, sys::fs::all_read);
    // Clang then calls a file by the reader's name for it, and not by what an #include said.
    status.ExposesExternalVFSPath = type == sys::fs::file_type::regular_file;
    return status;
}

class OpenFile final : public vfs::File {
  public:
    explicit OpenFile(SourceFile file) : file(file) {}

    ErrorOr<vfs::Status> status() override {
        return make_status(file.path, sys::fs::file_type::regular_file, file.length);
    }

    ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &, int64_t, bool, bool) override {
        return MemoryBuffer::getMemBuffer(StringRef(file.text, file.length), file.path);
    }

    std::error_code close() override {
        return {};
    }

  private:
    SourceFile file;
};

} // namespace

const SourceFile *ReaderFileSystem::stand_in(StringRef path) const {
    for (const SourceFile &file : ArrayRef(job.stand_ins.items, job.stand_ins.count))
        if (sys::path::remove_leading_dotslash(path) ==
            sys::path::remove_leading_dotslash(file.path))
            return &file;
    return nullptr;
}

std::optional<SourceFile> ReaderFileSystem::find(const std::string &name) {
    if (const SourceFile *file = stand_in(name))
        return *file;
    bool wrong_case = false;
    const char *path =
        name == job.path ? job.path : source_resolve_path(job.reader, name.c_str(), &wrong_case);
    SourceFile file;
    if (!path || !source_read(job.reader, path, &file))
        return std::nullopt;
    if (wrong_case)
        wrong_case_names.insert(name);
    const SourceFile *replacement = stand_in(file.path);
    return replacement ? *replacement : file;
}

// What is no file passes for a folder, since one may be misspelt or hold only unsaved files.
ErrorOr<vfs::Status> ReaderFileSystem::status(const Twine &name) {
    if (std::optional<SourceFile> file = find(name.str()))
        return OpenFile(*file).status();
    return make_status(name.str(), sys::fs::file_type::directory_file, 0);
}

ErrorOr<std::unique_ptr<vfs::File>> ReaderFileSystem::openFileForRead(const Twine &name) {
    if (std::optional<SourceFile> file = find(name.str()))
        return std::make_unique<OpenFile>(job.prepare ? job.prepare(job.reader->arena, *file)
                                                      : *file);
    return std::make_error_code(std::errc::no_such_file_or_directory);
}
