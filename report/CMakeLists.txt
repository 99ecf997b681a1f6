kanalyze_component(report kanalyze_results)
target_compile_definitions(kanalyze_report PUBLIC KANALYZE_VERSION="${PROJECT_VERSION}")
include(html/embed.cmake OPTIONAL)
