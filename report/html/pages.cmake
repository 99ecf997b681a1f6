# kanalyze_page(TARGET TABLE FOLDER [ARTICLE file.html] [DEPENDS file...]): makes one file of
# FOLDER's index.html, main.js and main.css, with all that they import, and builds it into the target
# as TABLE[0]. A script can import what lies under the build folder by its path from there.
find_program(ESBUILD esbuild REQUIRED)

function(kanalyze_page target table folder)
    cmake_parse_arguments(PARSE_ARGV 3 page "" ARTICLE DEPENDS)
    set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    set(parts ${CMAKE_CURRENT_BINARY_DIR}/${table})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/* ${here}/page/shared/*)
    add_custom_command(
        OUTPUT ${parts}/index.html
        COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${PROJECT_BINARY_DIR}
                ${ESBUILD} ${folder}/main.js ${folder}/main.css --bundle --outdir=${parts}
                --minify-whitespace --loader:.wasm=binary --log-level=warning
        COMMAND ${CMAKE_COMMAND} -DFRAME=${folder}/index.html -DPARTS=${parts}
                -DARTICLE=${page_ARTICLE} -P ${here}/inline.cmake
        DEPENDS ${sources} ${here}/inline.cmake ${page_ARTICLE} ${page_DEPENDS}
        VERBATIM)
    kanalyze_embed(${target} ${table} ${parts}/index.html)
endfunction()
