add_executable(redaction_bench main.cpp)
target_link_libraries(redaction_bench PRIVATE lumen_base)
lumen_link_statically(redaction_bench)
# Built with the tests, so that it is checked with them.
set_target_properties(redaction_bench PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${LUMEN_TESTS}>>)
