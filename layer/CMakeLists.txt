# The OpenCL layer of `kanalyze profile`. It is loaded into other people's programs, so it takes none
# of the project's options for sanitizers or fixed addresses, and needs only the C library.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra" LINK_OPTIONS "")
pkg_check_modules(XXHASH REQUIRED libxxhash)
find_path(OPENCL_INCLUDE_DIR CL/cl_layer.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c *.h)
add_library(kanalyze_layer MODULE ${sources})
set_target_properties(kanalyze_layer PROPERTIES C_VISIBILITY_PRESET hidden)
target_include_directories(kanalyze_layer PRIVATE ${PROJECT_SOURCE_DIR} ${OPENCL_INCLUDE_DIR})
target_compile_definitions(kanalyze_layer PRIVATE KANALYZE_VERSION="${PROJECT_VERSION}")
target_link_options(kanalyze_layer PRIVATE -Wl,--no-undefined)
kanalyze_embed(kanalyze_layer cpu_preludes amd_operations.cl no_assembly.cl)
