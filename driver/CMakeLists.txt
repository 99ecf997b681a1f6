kanalyze_component(driver kanalyze_rules kanalyze_report)

# libclc is released with LLVM, and its own pkg-config file has said 0.2.0 for years.
set(versions KANALYZE_LLVM_VERSION="${LLVM_VERSION}" KANALYZE_LIBCLC_VERSION="${LLVM_VERSION}")
set_source_files_properties(help.c PROPERTIES COMPILE_DEFINITIONS "${versions}")

add_executable(kanalyze main.c)
set_target_properties(kanalyze PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                          LINKER_LANGUAGE CXX)
target_link_libraries(kanalyze PRIVATE kanalyze_driver m
                      $<IF:$<BOOL:${KANALYZE_STATIC_LLVM}>,llvm_static,llvm_shared>)
# Weak references alone take nothing from an archive.
target_link_options(kanalyze PRIVATE "SHELL:-Wl,--whole-archive $<TARGET_FILE:kanalyze_driver> $<TARGET_FILE:kanalyze_report> -Wl,--no-whole-archive")
