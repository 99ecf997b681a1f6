kanalyze_component(driver kanalyze_pipeline kanalyze_lesson)

# The layer is built in, so that it is found wherever the program is.
set(layer ${PROJECT_BINARY_DIR}/layer/libkanalyze_layer.so)
kanalyze_embed(kanalyze_driver opencl_layer ${layer})
add_dependencies(kanalyze_driver kanalyze_layer)

# libclc is released with LLVM, and its own pkg-config file has said 0.2.0 for years.
set(versions KANALYZE_LLVM_VERSION="${LLVM_VERSION}" KANALYZE_LIBCLC_VERSION="${LLVM_VERSION}")
set_source_files_properties(options/help.c PROPERTIES COMPILE_DEFINITIONS "${versions}")

add_executable(kanalyze main.c)
# CMake's own search path for the build tree ends in a colon, which stands for the working folder.
set_target_properties(kanalyze PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                          LINKER_LANGUAGE CXX
                                          BUILD_WITH_INSTALL_RPATH ON)
target_link_libraries(kanalyze PRIVATE kanalyze_driver m
                      $<IF:$<BOOL:${KANALYZE_STATIC_LLVM}>,llvm_static,llvm_shared>)
