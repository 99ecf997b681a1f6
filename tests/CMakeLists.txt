# unit/*_test.c   cmocka programs
# lit/AREA/       inputs with their commands and expectations inside, for LLVM's lit and FileCheck
# suites/*.py     unittest scripts that drive the program, which $KANALYZE names
# full/*.py       the same, but slow or in need of Debian's packages: `./dev test --full`
# tools/*.c       programs that those scripts run beside it
# fuzz/*_fuzz.c   libFuzzer targets. The sanitize preset replays the seeds in fuzz/NAME/
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(PYTHON python3 HINTS /usr/bin REQUIRED)
find_file(LIT lit.py PATHS ${LLVM_TOOLS_DIR}/../build/utils/lit REQUIRED)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c unit/*_test.cpp)
foreach(source IN LISTS unit_tests)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} kanalyze_driver llvm_shared PkgConfig::CMOCKA)
    add_test(NAME unit/${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

add_executable(hlsl_to_spirv tools/hlsl_to_spirv.c)
target_link_libraries(hlsl_to_spirv kanalyze_driver llvm_shared)

if(KANALYZE_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL Clang)
    file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/*_fuzz.c)
endif()
foreach(source IN LISTS fuzz_targets)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} kanalyze_driver llvm_shared -fsanitize=fuzzer)
    string(REGEX REPLACE "_fuzz\\.c$" "/*" pattern ${source})
    file(GLOB seeds CONFIGURE_DEPENDS ${pattern})
    if(seeds)
        add_test(NAME fuzz/${name} COMMAND ${name} ${seeds})
    endif()
endforeach()

set(environment KANALYZE=${PROJECT_BINARY_DIR}/kanalyze PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/lib
                PYTHONDONTWRITEBYTECODE=1 LLVM_TOOLS=${LLVM_TOOLS_DIR})

file(GLOB areas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} lit/*)
list(FILTER areas EXCLUDE REGEX "\\.py$|__pycache__")
foreach(area IN LISTS areas)
    add_test(NAME ${area} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
             COMMAND ${PYTHON} ${LIT} -v -j1 ${area})
    set_tests_properties(${area} PROPERTIES ENVIRONMENT "${environment}")
endforeach()

foreach(folder suites full)
    file(GLOB scripts CONFIGURE_DEPENDS ${folder}/*.py)
    foreach(script IN LISTS scripts)
        get_filename_component(name ${script} NAME_WE)
        add_test(NAME ${folder}/${name} COMMAND ${PYTHON} ${script}
                 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
        set_tests_properties(${folder}/${name} PROPERTIES ENVIRONMENT "${environment}"
                             LABELS ${folder})
    endforeach()
endforeach()
