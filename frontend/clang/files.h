// The file system that Clang sees: our reader, and the job's stand-ins.
#pragma once

extern "C" {
#include "frontend/clang/clang.h"
}

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/VirtualFileSystem.h>

class ReaderFileSystem final : public llvm::vfs::FileSystem {
  public:
    explicit ReaderFileSystem(const ClangJob &job) : job(job) {}

    // Whether the file was found by ignoring case, when Clang asked for it by this name.
    bool has_wrong_case(llvm::StringRef name) const {
        return wrong_case_names.contains(name);
    }

    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &name) override;
    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
    openFileForRead(const llvm::Twine &name) override;

    llvm::vfs::directory_iterator dir_begin(const llvm::Twine &, std::error_code &) override {
        return {};
    }
    std::error_code setCurrentWorkingDirectory(const llvm::Twine &) override {
        return {};
    }
    llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override {
        return std::string();
    }

  private:
    const ClangJob &job;
    llvm::StringSet<> wrong_case_names;

    const SourceFile *stand_in(llvm::StringRef path) const;
    std::optional<SourceFile> find(const std::string &name);
};
