kanalyze_component(isa kanalyze_frontend)
target_compile_options(kanalyze_isa PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-g0 -fno-exceptions>)
