# What the shader front end adds to kanalyze_frontend: glslang, and the names of SPIR-V's opcodes.
foreach(name SPIRV glslang MachineIndependent GenericCodeGen OSDependent OGLCompiler
             glslang-default-resource-limits)
    find_library(GLSLANG_${name} lib${name}.a REQUIRED)
    list(APPEND glslang_archives ${GLSLANG_${name}})
endforeach()
list(JOIN glslang_archives "," glslang_archives)
target_link_libraries(kanalyze_frontend PUBLIC "$<LINK_GROUP:RESCAN,${glslang_archives}>")
# glslang is built without RTTI, so what derives from or checks its classes must be too.
set_source_files_properties(shader/glslang.cpp shader/hlsl/matrices.cpp
                            PROPERTIES COMPILE_OPTIONS -fno-rtti)

find_file(SPIRV_HEADER spirv/unified1/spirv.h REQUIRED)
set(enumerant "^ *Spv(Op|BuiltIn|ExecutionModel|StorageClass)([A-Z][A-Za-z0-9]*) = ([0-9]+),$")
file(STRINGS ${SPIRV_HEADER} rows REGEX "${enumerant}")
list(TRANSFORM rows REPLACE "${enumerant}" "\"\\1 \\3 \\2\\\\n\"")
list(JOIN rows "\n" rows)
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/spirv/spirv_enumerants.inc CONTENT "${rows}\n")
target_include_directories(kanalyze_frontend PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/spirv)
