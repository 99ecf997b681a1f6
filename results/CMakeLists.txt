kanalyze_component(results kanalyze_estimators PkgConfig::JANSSON)
target_compile_definitions(kanalyze_results PUBLIC KANALYZE_VERSION="${PROJECT_VERSION}")
