# The lesson's page: docs/vliw-packing.md, the scripts of page/, and engine/ as WebAssembly. The
# engine is also built for this machine, for the unit tests and the fuzzer.
kanalyze_component(lesson kanalyze_report)

find_program(CMARK cmark REQUIRED)
find_program(WASM_CLANG clang PATHS ${LLVM_TOOLS_DIR} NO_DEFAULT_PATH REQUIRED)
set(WASI_SYSROOT /usr CACHE PATH "Where wasi-libc is installed")
set(wasm_clang ${WASM_CLANG} --target=wasm32-wasi --sysroot=${WASI_SYSROOT})

# All of the VLIW back end that comes after LLVM, and what that calls.
set(patterns
    lesson/engine/* gpus/* support/arena support/array support/diagnostics support/figures
    support/map support/nearest support/string_list support/text
    isa/flow_graph isa/vliw/checker/* isa/vliw/emulator/* isa/vliw/expression/* isa/vliw/listing/*
    isa/vliw/machine/* isa/vliw/summary/dependences
    isa/vliw/compiler/arithmetic/floats isa/vliw/compiler/emit/* isa/vliw/compiler/finish
    isa/vliw/compiler/graph/* isa/vliw/compiler/improve/* isa/vliw/compiler/pack/*
    isa/vliw/compiler/variables/*
    report/pack/grid* report/pack/infer report/pack/spelling report/pack/words)
list(TRANSFORM patterns REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0.c")
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})

foreach(source IN LISTS sources)
    string(MAKE_C_IDENTIFIER ${source} name)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
    add_custom_command(
        OUTPUT ${object}
        COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${wasm_clang} -std=gnu17 -O1 -ffp-contract=off -DNDEBUG
                -D_GNU_SOURCE -D_WASI_EMULATED_MMAN -I${PROJECT_SOURCE_DIR} -MD -MF ${object}.d
                -o ${object} -c ${PROJECT_SOURCE_DIR}/${source}
        DEPENDS ${PROJECT_SOURCE_DIR}/${source}
        DEPFILE ${object}.d
        VERBATIM)
    list(APPEND objects ${object})
endforeach()

set(exports malloc free engine_reasons engine_pack engine_arrange engine_mark)
list(TRANSFORM exports PREPEND -Wl,--export=)
set(engine ${CMAKE_CURRENT_BINARY_DIR}/engine.wasm)
add_custom_command(
    OUTPUT ${engine}
    COMMAND ${wasm_clang} -mexec-model=reactor -Wl,--strip-all,--stack-first,-z,stack-size=1048576
            ${exports} ${objects} -lwasi-emulated-mman -o ${engine}
    DEPENDS ${objects}
    VERBATIM)

set(text ${PROJECT_SOURCE_DIR}/docs/vliw-packing.md)
set(article ${CMAKE_CURRENT_BINARY_DIR}/article.html)
add_custom_command(OUTPUT ${article} COMMAND ${CMARK} ${text} > ${article} DEPENDS ${text} VERBATIM)

kanalyze_page(kanalyze_lesson lesson_page ${CMAKE_CURRENT_SOURCE_DIR}/page
              ARTICLE ${article} DEPENDS ${engine})
