// Clang compiles HIP for GCN only. These make its r600 target serve, as that does for OpenCL.
#pragma once

#include <clang/Basic/TargetInfo.h>

// Only a derived class can name the members, so this is one, though none is ever made.
class TeraScaleTarget : clang::TargetInfo {
  public:
    // A long has 64 bits, as on the host. Pointers, and so size_t, have 32.
    static void widen_longs(clang::TargetInfo &target) {
        target.LongWidth = target.LongAlign = 64;
        target.*(&TeraScaleTarget::SizeType) = UnsignedInt;
        target.*(&TeraScaleTarget::PtrDiffType) = SignedInt;
        target.*(&TeraScaleTarget::IntPtrType) = SignedInt;
    }

    // A plain pointer is generic, not private. `storage` must outlive the compile.
    static void use_generic_pointers(clang::TargetInfo &target, clang::LangASMap &storage) {
        llvm::copy(target.getAddressSpaceMap(), storage);
        storage[static_cast<unsigned>(clang::LangAS::Default)] = 0;
        target.*(&TeraScaleTarget::AddrSpaceMap) = &storage;
    }
};
