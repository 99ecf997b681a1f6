kanalyze_component(support m)
