add_executable(encoder_bench main.cpp)
target_link_libraries(encoder_bench PRIVATE lumen_encoder)
lumen_link_statically(encoder_bench)
# Built with the tests, so that it is checked with them.
set_target_properties(encoder_bench PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${LUMEN_TESTS}>>)
