lumen_layer(encoder USES base LIBRARIES deps::highway ALONE kernels.cpp model.cpp EXCLUDE pack_model.cpp)
include("${PROJECT_SOURCE_DIR}/cmake/model.cmake")

# Highway includes kernels.cpp again by name.
set_property(SOURCE kernels.cpp PROPERTY INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}")
# Unoptimised or sanitized, they would slow down the tests of every layer above.
set_property(SOURCE kernels.cpp PROPERTY COMPILE_OPTIONS -O2 -fno-sanitize=all)
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC spills AVX registers with aligned moves, but cannot align the stack of Windows for them (its bug 54412).
  set_property(SOURCE kernels.cpp APPEND PROPERTY COMPILE_OPTIONS -Wa,-muse-unaligned-vector-move)
endif()

add_subdirectory("${PROJECT_SOURCE_DIR}/bench/encoder" "${PROJECT_BINARY_DIR}/bench/encoder")
