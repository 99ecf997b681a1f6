kanalyze_component(report kanalyze_rules)
include(html/pages.cmake)
kanalyze_page(kanalyze_report report_page ${CMAKE_CURRENT_SOURCE_DIR}/html/page/report)
