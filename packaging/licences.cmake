# Installs the licences of the libraries that are linked into the program, as NOTICES.md lists them.
# They are the copies that came with the very packages that this build used.
set(KANALYZE_LICENCE_ROOT /usr/share CACHE PATH "Where doc/PACKAGE/copyright is")

function(install_licence name path)
    if(EXISTS ${KANALYZE_LICENCE_ROOT}/${path})
        file(REAL_PATH ${KANALYZE_LICENCE_ROOT}/${path} file)
        install(FILES ${file} RENAME ${name}.txt DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences)
    else()
        message(WARNING "No licence text for ${name}: add it before you pass a package on")
    endif()
endfunction()

install_licence(llvm doc/llvm-19-dev/copyright)
install_licence(libclc doc/libclc-19/copyright)
install_licence(glslang doc/glslang-dev/copyright)
install_licence(spirv-headers doc/spirv-headers/copyright)
install_licence(lua doc/liblua5.4-dev/copyright)
install_licence(jansson doc/libjansson-dev/copyright)
install_licence(icu doc/libicu-dev/copyright)
install_licence(wasi-libc doc/wasi-libc/copyright)
install_licence(opencl-headers doc/opencl-c-headers/copyright)
install_licence(xxhash doc/libxxhash-dev/copyright)
install_licence(zlib doc/zlib1g-dev/copyright)
install_licence(zstd doc/libzstd-dev/copyright)
install_licence(gcc-runtime doc/libstdc++6/copyright)
# The texts that Debian's copyright files refer to.
install_licence(Apache-2.0 common-licenses/Apache-2.0)
install_licence(GPL-3 common-licenses/GPL-3)
