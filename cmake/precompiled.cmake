# Parsing the standard library and nlohmann/json is half of what Clang and clang-tidy do for a file, so it is done once.
# The release build does without, and so still fails on a missing include.

set(common_headers algorithm array chrono filesystem functional map memory mutex optional ranges set span string thread
                   unordered_map vector nlohmann/json.hpp)
list(TRANSFORM common_headers REPLACE "(.+)" "<\\1>")

# The generated files that clang-tidy reads.
add_custom_target(tidy_inputs)

if(LUMEN_PRECOMPILE)
  file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
  add_library(precompiled OBJECT "${CMAKE_BINARY_DIR}/precompiled.cpp")
  add_dependencies(tidy_inputs precompiled)
  target_link_libraries(precompiled PRIVATE lumen_options deps::json)
  target_precompile_headers(precompiled PRIVATE ${common_headers})
  # The result names its checkout. So ccache does not keep it, and tells it by this file when it keeps an object.
  set_target_properties(precompiled PROPERTIES CXX_COMPILER_LAUNCHER "")
  file(CONFIGURE OUTPUT CMakeFiles/precompiled.dir/cmake_pch.hxx.pch.sum CONTENT "${CMAKE_CXX_COMPILER} ${common_headers}")
endif()

function(lumen_use_precompiled target)
  if(LUMEN_PRECOMPILE)
    target_precompile_headers(${target} REUSE_FROM precompiled)
  endif()
endfunction()
