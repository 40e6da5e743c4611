cmake_minimum_required(VERSION 3.25)
project(lumen VERSION 0.1.0 DESCRIPTION "Local-first memory for coding agents" LANGUAGES C CXX)

option(LUMEN_TESTS "Build the unit tests" OFF)
option(LUMEN_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
option(LUMEN_FETCH_ALL "Download every library, even those that are installed" OFF)
option(LUMEN_STATIC "Link the program fully statically, where the system allows it" ON)
set(LUMEN_DOWNLOADS "${CMAKE_BINARY_DIR}/downloads" CACHE PATH "Where downloads are kept")
set(LUMEN_OUTPUT_DIR "${CMAKE_BINARY_DIR}" CACHE PATH "Where the program is written")

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

if(LUMEN_TESTS)
  enable_testing()
  add_subdirectory(tests/support)
endif()

# Lowest first. docs/architecture.md says what each layer holds.
add_subdirectory(src/base)
add_subdirectory(src/encoder)
add_subdirectory(src/store)
add_subdirectory(src/search)
add_subdirectory(src/project)
add_subdirectory(src/memory)
add_subdirectory(src/install)
