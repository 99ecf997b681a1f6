kanalyze_component(results kanalyze_estimators PkgConfig::JANSSON)
