# find_package(kanalyze) gives this function; docs/build-systems.md describes it.
#
#   kanalyze_check(NAME [ALL] SOURCES file... [OPTIONS option...]
#                  [REPORTS folder] [BASELINE folder])
#
# The target NAME writes a JSON report for each source, and fails if kanalyze does. A source is
# analysed again only if it failed, or if it, a file that it includes, the settings, the rules, its
# baseline or the options have changed.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)

find_program(KANALYZE_EXECUTABLE kanalyze HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" REQUIRED)

function(kanalyze_check name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "REPORTS;BASELINE" "SOURCES;OPTIONS")
    if(arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "kanalyze_check(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
    elseif(NOT arg_SOURCES)
        message(FATAL_ERROR "kanalyze_check(${name}): there are no SOURCES")
    endif()
    if(NOT arg_REPORTS)
        set(arg_REPORTS ${name})
    endif()
    cmake_path(ABSOLUTE_PATH arg_REPORTS BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

    set(reports "")
    foreach(source IN LISTS arg_SOURCES)
        # Reports name their files relative to this folder, so they hold in any checkout.
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE input)
        string(REPLACE "../" "__/" leaf "${input}")
        set(report "${arg_REPORTS}/${leaf}.json")
        set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.dir/${leaf}.d")
        cmake_path(GET report PARENT_PATH report_folder)
        cmake_path(GET depfile PARENT_PATH depfile_folder)

        set(compare "")
        if(arg_BASELINE)
            cmake_path(ABSOLUTE_PATH arg_BASELINE)
            file(GLOB baseline CONFIGURE_DEPENDS "${arg_BASELINE}/${leaf}.json")
            if(baseline) # a new source has none yet
                set(compare --baseline "${baseline}")
            endif()
        endif()

        add_custom_command(
            OUTPUT "${report}"
            COMMAND "${CMAKE_COMMAND}" -E make_directory "${report_folder}" "${depfile_folder}"
            COMMAND "${KANALYZE_EXECUTABLE}" "${input}" -j 1 ${arg_OPTIONS} ${compare}
                    -o "${report}" --depfile "${depfile}"
            DEPENDS "${source}" "${KANALYZE_EXECUTABLE}"
            DEPFILE "${depfile}"
            WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
            COMMENT "Analysing ${input}"
            VERBATIM)
        list(APPEND reports "${report}")
    endforeach()

    set(all "")
    if(arg_ALL)
        set(all ALL)
    endif()
    add_custom_target(${name} ${all} DEPENDS ${reports})
endfunction()

cmake_policy(POP)
