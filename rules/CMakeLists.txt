kanalyze_component(rules kanalyze_results PkgConfig::LUA)
