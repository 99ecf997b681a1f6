kanalyze_component(rules kanalyze_results PkgConfig::LUA)

file(GLOB builtin_rules CONFIGURE_DEPENDS builtin/*.lua)
kanalyze_embed(kanalyze_rules builtin_rule_files ${builtin_rules})
kanalyze_embed(kanalyze_rules sandbox_prelude sandbox/prelude.lua)
kanalyze_embed(kanalyze_rules rule_library library.lua)
