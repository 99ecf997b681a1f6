# GNU ld wants the maths library after the static Lua that needs it.
set_property(TARGET PkgConfig::LUA APPEND PROPERTY INTERFACE_LINK_LIBRARIES m)
kanalyze_component(rules kanalyze_results PkgConfig::LUA)

add_executable(precompile_lua precompile/main.c)
target_link_libraries(precompile_lua PRIVATE PkgConfig::LUA)

# Embeds Lua files as bytecode. Each is compiled in its own folder, so that its name is all that its
# messages say of it.
function(embed_lua table)
    set(outputs "")
    foreach(source IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source FILENAME name)
        cmake_path(GET source PARENT_PATH folder)
        set(output ${CMAKE_CURRENT_BINARY_DIR}/${name})
        add_custom_command(OUTPUT ${output} COMMAND precompile_lua ${name} ${output}
                           WORKING_DIRECTORY ${folder} DEPENDS precompile_lua ${source} VERBATIM)
        list(APPEND outputs ${output})
    endforeach()
    kanalyze_embed(kanalyze_rules ${table} ${outputs})
endfunction()

file(GLOB builtin_rules CONFIGURE_DEPENDS builtin/*.lua)
embed_lua(builtin_rule_files ${builtin_rules})
embed_lua(sandbox_prelude sandbox/prelude.lua)
embed_lua(rule_library library.lua)
