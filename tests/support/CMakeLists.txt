add_library(test_support STATIC main.cpp scratch.cpp)
target_include_directories(test_support PUBLIC ..)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS DOCTEST_CONFIG_USE_STD_HEADERS)
# The files of a folder compile as one, so their line numbers do not tell their tests apart.
target_compile_definitions(test_support PUBLIC DOCTEST_COUNTER=__COUNTER__)
target_link_libraries(test_support PUBLIC lumen_base deps::doctest)
