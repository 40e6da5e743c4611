# lumen_layer(NAME [USES layers...] [LIBRARIES libraries...] [EXCLUDE files...])
#
# Makes the library `lumen_NAME` from the current folder, and `NAME_tests` from tests/NAME. A file that ends in
# _posix.cpp or _windows.cpp is built on those systems only.
#
# src/ is on no include path. Each layer publishes a folder of headers that forward to its own, so an include of a
# layer that is not in USES, or under one that is, does not compile.
function(lumen_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES;EXCLUDE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
  list(REMOVE_ITEM sources ${arg_EXCLUDE})
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "_posix\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "_windows\\.cpp$")
  endif()

  set(published "${CMAKE_BINARY_DIR}/layers/${name}")
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.hpp)
  foreach(header IN LISTS headers)
    cmake_path(GET header PARENT_PATH folder)
    file(RELATIVE_PATH original "${published}/${name}/${folder}" "${CMAKE_CURRENT_SOURCE_DIR}/${header}")
    file(CONFIGURE OUTPUT "${published}/${name}/${header}" CONTENT "#include \"${original}\"\n")
  endforeach()

  add_library(lumen_${name} STATIC ${sources})
  list(TRANSFORM arg_USES PREPEND lumen_)
  target_include_directories(lumen_${name} PUBLIC "${published}" "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(lumen_${name} PUBLIC lumen_options ${arg_USES} ${arg_LIBRARIES})

  if(LUMEN_TESTS)
    file(GLOB tests CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp")
    if(tests)
      add_executable(${name}_tests ${tests})
      target_link_libraries(${name}_tests PRIVATE lumen_${name} test_support)
      add_test(NAME ${name} COMMAND ${name}_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/tests/${name}")
    endif()
  endif()
endfunction()
