# Sets `units` to one generated source for each folder of the files, which includes that folder's files. Most of the
# time of a compile goes to the same templates, so this is several times quicker; the price is that two files of one
# folder cannot use the same name in their anonymous namespaces.
function(lumen_join_by_folder prefix root)
  set(folders "")
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${prefix}/${folder}" unit)
    file(RELATIVE_PATH original "${CMAKE_BINARY_DIR}/units" "${root}/${source}")
    string(APPEND text_${unit} "#include \"${original}\" // NOLINT(bugprone-suspicious-include)\n")
    list(APPEND folders ${unit})
  endforeach()
  list(REMOVE_DUPLICATES folders)
  set(units "")
  foreach(unit IN LISTS folders)
    file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/units/${unit}.cpp" CONTENT "${text_${unit}}")
    list(APPEND units "${CMAKE_BINARY_DIR}/units/${unit}.cpp")
  endforeach()
  set(units ${units} PARENT_SCOPE)
endfunction()

# lumen_layer(NAME [USES layers...] [LIBRARIES libraries...] [ALONE files...] [EXCLUDE files...])
#
# Makes the library `lumen_NAME` from the current folder, and `NAME_tests` from tests/NAME. A file that ends in
# _posix.cpp or _windows.cpp is built on those systems only. ALONE names the files that are compiled by themselves:
# those with options of their own, or with a heavy header that no other needs.
#
# src/ is on no include path. Each layer publishes a folder of headers that forward to its own, so an include of a
# layer that is not in USES, or under one that is, does not compile.
function(lumen_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES;ALONE;EXCLUDE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
  list(REMOVE_ITEM sources ${arg_ALONE} ${arg_EXCLUDE})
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

  lumen_join_by_folder(${name} "${CMAKE_CURRENT_SOURCE_DIR}" ${sources})
  add_library(lumen_${name} STATIC ${units} ${arg_ALONE})
  lumen_use_precompiled(lumen_${name})
  set_property(SOURCE ${arg_ALONE} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  list(TRANSFORM arg_USES PREPEND lumen_)
  target_include_directories(lumen_${name} PUBLIC "${published}" "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(lumen_${name} PUBLIC lumen_options ${arg_USES} ${arg_LIBRARIES})

  if(LUMEN_TESTS)
    set(folder "${PROJECT_SOURCE_DIR}/tests/${name}")
    file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.cpp")
    if(tests)
      lumen_join_by_folder(tests/${name} "${folder}" ${tests})
      add_executable(${name}_tests ${units})
      lumen_use_precompiled(${name}_tests)
      target_link_libraries(${name}_tests PRIVATE lumen_${name} test_support)
      add_test(NAME ${name} COMMAND ${name}_tests WORKING_DIRECTORY "${folder}")
    endif()
  endif()
endfunction()
