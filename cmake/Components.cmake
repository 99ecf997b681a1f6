# kanalyze_component(NAME [library...]): the static library kanalyze_NAME, from every source file
# under the current folder but main.c files, which are programs of their own.
function(kanalyze_component name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp *.h)
    list(FILTER sources EXCLUDE REGEX "/main\\.c(pp)?$")
    add_library(kanalyze_${name} STATIC ${sources})
    set_target_properties(kanalyze_${name} PROPERTIES LINKER_LANGUAGE C)
    target_include_directories(kanalyze_${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(kanalyze_${name} PUBLIC ${ARGN})
endfunction()

# kanalyze_embed(TARGET TABLE file...): builds the files, which may be generated, into the target
# as `const EmbeddedFile TABLE[]` (support/embedded.h).
function(kanalyze_embed target table)
    set(code "#include \"support/embedded.h\"\n")
    set(rows "")
    set(paths "")
    set(index 0)
    foreach(file IN LISTS ARGN)
        get_filename_component(path "${file}" ABSOLUTE)
        get_filename_component(name "${file}" NAME)
        list(APPEND paths "${path}")
        set(label ${table}_${index})
        string(APPEND code
            "__asm__(\".pushsection .rodata.${label}\\n.balign 16\\n\"\n"
            "        \"${label}: .incbin \\\"${path}\\\"\\n${label}_end: .byte 0\\n\"\n"
            "        \".popsection\");\n")
        string(APPEND rows "        \".quad 1f, ${label}, ${label}_end - ${label}\\n\"\n"
            "        \".pushsection .rodata\\n1: .asciz \\\"${name}\\\"\\n.popsection\\n\"\n")
        math(EXPR index "${index} + 1")
    endforeach()
    string(APPEND code
        "_Static_assert(sizeof(EmbeddedFile) == 24, \"the table is three quads a row\");\n"
        "__asm__(\".pushsection .data.rel.ro\\n.balign 16\\n.globl ${table}\\n${table}:\\n\"\n"
        "${rows}        \".quad 0, 0, 0\\n.popsection\");\n")
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${table}.c)
    file(CONFIGURE OUTPUT ${source} CONTENT "${code}" @ONLY)
    set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${paths}")
    target_sources(${target} PRIVATE ${source})
endfunction()
