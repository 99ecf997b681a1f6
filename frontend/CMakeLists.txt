kanalyze_component(frontend kanalyze_gpus llvm_headers PkgConfig::ICU)
include(shader/shader.cmake)

# LLVM's headers are slow to build with debug information, and nobody steps through them here.
set(llvm_cxx_options $<$<COMPILE_LANGUAGE:CXX>:-g0 -fno-exceptions>)
target_compile_options(kanalyze_frontend PRIVATE ${llvm_cxx_options})

find_program(CLANG clang HINTS ${LLVM_TOOLS_DIR} REQUIRED)
find_file(OPENCL_BASE_HEADER opencl-c-base.h PATHS ${LLVM_LIBRARY_DIR}/clang/19/include REQUIRED
          NO_DEFAULT_PATH)
find_path(LIBCLC_DIR tahiti-amdgcn--.bc PATHS /usr/lib/clc /usr/share/clc /usr/lib64/clc REQUIRED)
kanalyze_embed(kanalyze_frontend opencl_headers ${OPENCL_BASE_HEADER} opencl/prelude.cl
               opencl/amd_operations.cl opencl/sampled_writable.cl)

file(GLOB hip_headers CONFIGURE_DEPENDS hip/include/*.hip)
kanalyze_embed(kanalyze_frontend hip_headers ${hip_headers})

# The built-ins: ours are compiled, and then split into functions together with libclc's.
add_executable(split_builtins builtins/main.cpp builtins/signature.c)
target_compile_options(split_builtins PRIVATE ${llvm_cxx_options})
target_link_libraries(split_builtins kanalyze_support llvm_headers llvm_shared)

file(GLOB library_sources CONFIGURE_DEPENDS builtins/library/*.cl)
set(archive ${CMAKE_CURRENT_BINARY_DIR}/builtins.archive)
set(libclc ${LIBCLC_DIR}/tahiti-amdgcn--.bc ${LIBCLC_DIR}/cedar-r600--.bc)
add_custom_command(
    OUTPUT ${archive}
    COMMAND ${CLANG} -cc1 -triple amdgcn-- -cl-std=CL2.0 -O1 -disable-llvm-passes -Werror
            -disable-lifetime-markers -discard-value-names -ffp-contract=on -emit-llvm-bc
            -include ${OPENCL_BASE_HEADER} ${CMAKE_CURRENT_SOURCE_DIR}/builtins/library/library.cl
            -o library.bc
    COMMAND ${LLVM_TOOLS_DIR}/opt -mtriple=unknown library.bc -o library.bc
            "-passes=always-inline,function(sroa,early-cse,simplifycfg),globaldce"
    COMMAND split_builtins ${archive} library.bc ${libclc}
    DEPENDS split_builtins ${library_sources} ${libclc}
    COMMENT "Making the archive of OpenCL built-ins"
    VERBATIM)
kanalyze_embed(kanalyze_frontend builtin_archive ${archive})
