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

// The numbers in a struct, which --arg can set by name. An array of numbers is one of them.
inline void list_members(Arena *arena, const clang::ASTContext &context, clang::QualType type,
                         const std::string &path, int offset_bytes, Argument &argument) {
    enum { MAX_MEMBERS = 1024 };
    ValueType described = describe_type(context, type);
    const clang::RecordDecl *record = type->getAsRecordDecl();
    if (described.scalar != SCALAR_OPAQUE && !path.empty()) {
        int element_bytes = describe_type(context, context.getBaseElementType(type)).bytes;
        if (type->isArrayType() && element_bytes > 0)
            described.components *= described.bytes / element_bytes;
        ARRAY_PUSH(arena, &argument.uniforms,
                   Uniform{keep(arena, path), described, offset_bytes, {}});
    }
    if (described.scalar != SCALAR_OPAQUE || !record || !record->isCompleteDefinition())
        return;
    for (const clang::FieldDecl *field : record->fields()) {
        const char *dot = path.empty() || field->getName().empty() ? "" : ".";
        if (!field->isBitField() && argument.uniforms.count < MAX_MEMBERS)
            list_members(arena, context, field->getType(), path + dot + field->getName().str(),
                         offset_bytes + static_cast<int>(context.getFieldOffset(field) / 8),
                         argument);
    }
}

// A struct that holds nothing but a pointer is passed as that pointer.
inline clang::QualType type_as_passed(const clang::ASTContext &context, clang::QualType type) {
    const clang::RecordDecl *record = type->getAsRecordDecl();
    if (!record || record->field_empty())
        return type;
    clang::QualType first = record->field_begin()->getType();
    if (context.getTypeSize(first) != context.getTypeSize(type))
        return type;
    clang::QualType inner = type_as_passed(context, first);
    return inner->isPointerType() ? inner : type;
}

inline Argument describe_argument(Arena *arena, const clang::ParmVarDecl &parameter) {
    const clang::ASTContext &context = parameter.getASTContext();
    clang::QualType type = type_as_passed(context, parameter.getType()).getCanonicalType();
    Argument argument = {};
    argument.name = parameter.getName().empty()
                        ? arena_printf(arena, "argument%u", parameter.getFunctionScopeIndex() + 1)
                        : keep(arena, parameter.getName());
    if (type->isImageType()) {
        std::string spelling = type.getAsString();
        argument.kind = ARGUMENT_IMAGE;
        argument.type = {SCALAR_F32, 4, 4 * sizeof(float)};
        argument.shape = shape_of(spelling);
        argument.read_only = llvm::StringRef(spelling).contains("read_only");
    } else if (type->isSamplerT()) {
        argument.kind = ARGUMENT_SAMPLER;
    } else if (type->isPointerType() || type->isReferenceType()) {
        clang::LangAS space = type->getPointeeType().getAddressSpace();
        argument.kind = space == clang::LangAS::opencl_local ? ARGUMENT_LOCAL : ARGUMENT_BUFFER;
        argument.type = describe_type(context, type->getPointeeType());
        argument.read_only = space == clang::LangAS::opencl_constant;
        list_members(arena, context, type->getPointeeType(), "", 0, argument);
    } else {
        argument.type = describe_type(context, type);
        list_members(arena, context, type, "", 0, argument);
    }
    return argument;
}

// The types of one that is not sound can't be asked about.
inline Kernel describe_kernel(ClangJob &job, Arena *arena, const clang::FunctionDecl &function,
                              llvm::StringRef name, bool is_sound) {
    Kernel kernel = {};
    kernel.name = keep(arena, name);
    kernel.location =
        locate(job, function.getASTContext().getSourceManager(), function.getLocation());
    kernel.language = job.reader->request->language;
    kernel.stage = STAGE_COMPUTE;
    for (const clang::ParmVarDecl *parameter : function.parameters())
        if (is_sound)
            ARRAY_PUSH(arena, &kernel.arguments, describe_argument(arena, *parameter));
    if (const auto *size = function.getAttr<clang::ReqdWorkGroupSizeAttr>()) {
        kernel.required_local[0] = static_cast<int>(size->getXDim());
        kernel.required_local[1] = static_cast<int>(size->getYDim());
        kernel.required_local[2] = static_cast<int>(size->getZDim());
    }
    return kernel;
}
