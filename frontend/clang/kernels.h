// Describes a kernel and its arguments from its declaration.
#pragma once

#include "frontend/clang/places.h"
#include "frontend/clang/types.h"

#include <clang/AST/Attr.h>

inline ImageShape shape_of(llvm::StringRef image_type) {
    return image_type.contains("1d_buffer")  ? SHAPE_BUFFER
           : image_type.contains("1d_array") ? SHAPE_1D_ARRAY
           : image_type.contains("2d_array") ? SHAPE_2D_ARRAY
           : image_type.contains("1d")       ? SHAPE_1D
           : image_type.contains("3d")       ? SHAPE_3D
                                             : SHAPE_2D;
}

inline Argument describe_argument(Arena *arena, const clang::ParmVarDecl &parameter) {
    const clang::ASTContext &context = parameter.getASTContext();
    clang::QualType type = parameter.getType().getCanonicalType();
    Argument argument = {};
    argument.name = keep(arena, parameter.getName());
    if (type->isImageType()) {
        std::string spelling = type.getAsString();
        argument.kind = ARGUMENT_IMAGE;
        argument.type = {SCALAR_F32, 4, 4 * sizeof(float)};
        argument.shape = shape_of(spelling);
        argument.read_only = llvm::StringRef(spelling).contains("read_only");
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

inline Kernel describe_kernel(ClangJob &job, Arena *arena, const clang::FunctionDecl &function) {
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
