# What is installed, the Debian package and the tarball of it, and the VS Code extension.
include(GNUInstallDirs)

add_executable(fill_template main.c)
target_link_libraries(fill_template kanalyze_driver llvm_shared)
target_compile_definitions(fill_template PRIVATE KANALYZE_VERSION="${PROJECT_VERSION}")
foreach(name kanalyze.1 kanalyze.bash)
    add_custom_command(OUTPUT ${name} DEPENDS fill_template ${name}.in VERBATIM
                       COMMAND fill_template ${CMAKE_CURRENT_SOURCE_DIR}/${name}.in ${name})
endforeach()
add_custom_target(manual ALL DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/kanalyze.1
                                     ${CMAKE_CURRENT_BINARY_DIR}/kanalyze.bash)

install(TARGETS kanalyze)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kanalyze.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kanalyze.bash RENAME kanalyze
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES kanalyze-config.cmake DESTINATION ${CMAKE_INSTALL_DATADIR}/cmake/kanalyze)
install(FILES ../README.md ../CHANGELOG.md ../NOTICES.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
include(licences.cmake)
install(DIRECTORY ../docs ../samples ../editors DESTINATION ${CMAKE_INSTALL_DOCDIR}
        USE_SOURCE_PERMISSIONS OPTIONAL)

add_custom_target(vsix VERBATIM USES_TERMINAL
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/vsix.sh ${PROJECT_BINARY_DIR} ${PROJECT_VERSION})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The kanalyze project")
set(CPACK_PACKAGE_DESCRIPTION
    "Compiles OpenCL, HIP, HLSL, GLSL and SPIR-V for AMD's VLIW5, VLIW4, GCN, RDNA
and CDNA GPUs, and says for each card what limits a kernel and how fast it can run.
It needs no GPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# The headers, built-ins and rules are in the program, so it needs only what it links to.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# `profile` runs a program's kernels on some OpenCL, and its sample is in Python.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, ocl-icd-libopencl1 (>= 2.3)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS python3-pyopencl)
include(CPack)
