// Clang's types as ours.
#pragma once

extern "C" {
#include "frontend/kernel.h"
}

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

inline Scalar scalar_of(const clang::ASTContext &context, clang::QualType type) {
    if (type->isHalfType() || type->isFloat16Type())
        return SCALAR_F16;
    if (type->isRealFloatingType())
        return context.getTypeSize(type) == 64 ? SCALAR_F64 : SCALAR_F32;
    if (!type->isIntegralOrEnumerationType())
        return SCALAR_OPAQUE;
    bool is_signed = type->isSignedIntegerOrEnumerationType();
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

inline ValueType describe_type(const clang::ASTContext &context, clang::QualType type) {
    if (type->isIncompleteType() || type->isDependentType() || type->isFunctionType())
        return {SCALAR_OPAQUE, 1, 1};
    auto bytes = static_cast<int>(context.getTypeSizeInChars(type).getQuantity());
    type = context.getBaseElementType(type).getAtomicUnqualifiedType();
    if (const auto *vector = type->getAs<clang::VectorType>())
        return {scalar_of(context, vector->getElementType()),
                static_cast<int>(vector->getNumElements()), bytes};
    // The classes of our HIP headers.
    const clang::RecordDecl *record = type->getAsRecordDecl();
    llvm::StringRef name = record && record->getIdentifier() ? record->getName() : "";
    if (name == "__half" || name == "__half2")
        return {SCALAR_F16, name == "__half" ? 1 : 2, bytes};
    const auto *instance = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(record);
    if (instance && name == "HIP_vector_type")
        return {scalar_of(context, instance->getTemplateArgs()[0].getAsType()),
                static_cast<int>(instance->getTemplateArgs()[1].getAsIntegral().getZExtValue()),
                bytes};
    return {scalar_of(context, type), 1, bytes};
}
