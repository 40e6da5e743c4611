# The targets are one unit. With replay_test.cpp it is a unit test, and with LUMEN_FUZZ the program that libFuzzer drives.
option(LUMEN_FUZZ "Build the fuzzer, which needs Clang, in place of the test that replays its inputs" OFF)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(REMOVE_ITEM sources fuzzer.cpp replay_test.cpp)
if(NOT LUMEN_FUZZ)
  lumen_join(tests/fuzz "${CMAKE_CURRENT_SOURCE_DIR}" ${sources} replay_test.cpp)
  add_executable(fuzz_tests ${units})
  lumen_use_precompiled(fuzz_tests)
  target_link_libraries(fuzz_tests PRIVATE lumen_mcp lumen_install test_support)
  add_dependencies(unit_tests fuzz_tests)
  add_test(NAME fuzz COMMAND fuzz_tests WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  return()
endif()

lumen_join(tests/fuzz "${CMAKE_CURRENT_SOURCE_DIR}" ${sources})
add_executable(fuzzer ${units} fuzzer.cpp ../support/scratch.cpp)
lumen_use_precompiled(fuzzer)
target_include_directories(fuzzer PRIVATE ..)
target_compile_definitions(fuzzer PRIVATE DOCTEST_CONFIG_DISABLE)
target_link_libraries(fuzzer PRIVATE lumen_mcp lumen_install deps::doctest)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

# Only the layers with parsers are optimised and report their coverage; the rest is as in the unit tests, and comes from
# ccache. They do without UBSan's checks of pointers, which are most of its cost.
set(instrumented -O1 -fsanitize=fuzzer-no-link -fno-sanitize=alignment,null,object-size,pointer-overflow
                 -Wno-pass-failed)
add_library(precompiled_for_fuzzer OBJECT "${CMAKE_BINARY_DIR}/precompiled.cpp")
target_link_libraries(precompiled_for_fuzzer PRIVATE lumen_options deps::json)
target_precompile_headers(precompiled_for_fuzzer PRIVATE ${common_headers})
target_compile_options(precompiled_for_fuzzer PRIVATE ${instrumented})
set_target_properties(precompiled_for_fuzzer PROPERTIES CXX_COMPILER_LAUNCHER "")
foreach(layer base encoder search transfer install mcp)
  get_target_property(parsers lumen_${layer} SOURCES)
  list(FILTER parsers INCLUDE REGEX /units/)
  set_property(SOURCE ${parsers} TARGET_DIRECTORY lumen_${layer} PROPERTY COMPILE_OPTIONS ${instrumented})
  target_precompile_headers(lumen_${layer} REUSE_FROM precompiled_for_fuzzer)
endforeach()
