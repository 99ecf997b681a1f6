kanalyze_component(report kanalyze_results)
include(html/embed.cmake OPTIONAL)
