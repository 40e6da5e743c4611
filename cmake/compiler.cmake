# Language level, build types, warnings and static linking.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Cross compilers are packaged a release behind.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16 AND NOT CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "Lumen needs GCC 16 or later, and this is GCC ${CMAKE_CXX_COMPILER_VERSION}.")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(Threads REQUIRED)

add_library(lumen_options INTERFACE)
target_link_libraries(lumen_options INTERFACE Threads::Threads)
if(WIN32)
  target_compile_definitions(lumen_options INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN UNICODE)
endif()

if(MSVC)
  target_compile_options(lumen_options INTERFACE /utf-8 /W3)
else()
  set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG -ffunction-sections -fdata-sections")
  set(CMAKE_CXX_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")
  # The only C is other people's, and sanitizing SQLite would take minutes to compile.
  set(CMAKE_C_FLAGS_SANITIZED "${CMAKE_C_FLAGS_RELEASE}")
  set(CMAKE_CXX_FLAGS_SANITIZED "-O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS")
  target_compile_options(lumen_options INTERFACE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                                 $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
                                                 $<$<BOOL:${LUMEN_WARNINGS_AS_ERRORS}>:-Werror>)
endif()

function(lumen_link_statically target)
  if(APPLE)
    target_link_options(${target} PRIVATE LINKER:-dead_strip)
  elseif(LUMEN_STATIC AND NOT MSVC AND NOT CMAKE_BUILD_TYPE STREQUAL "Sanitized")
    target_link_options(${target} PRIVATE -static LINKER:--gc-sections,--strip-debug)
    if(LINUX)
      # A static program's start-up code would sort all its unwind tables, which takes a tenth of a short command. This
      # leaves the calls unresolved, so that they are skipped, and has the linker write the sorted table.
      target_link_options(${target} PRIVATE
                          LINKER:--eh-frame-hdr,--wrap=__register_frame_info,--wrap=__deregister_frame_info)
    endif()
    # Some builds of GCC's runtime refer to pthread functions weakly. Left unresolved, they are calls to address 0.
    foreach(archive libstdc++.a libgcc_eh.a)
      execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${archive} OUTPUT_VARIABLE path
                      OUTPUT_STRIP_TRAILING_WHITESPACE)
      execute_process(COMMAND ${CMAKE_NM} ${path} OUTPUT_VARIABLE symbols ERROR_QUIET)
      string(REGEX MATCHALL " w pthread_[a-z_]+" weak "${symbols}")
      list(TRANSFORM weak REPLACE " w " "LINKER:-u,")
      target_link_options(${target} PRIVATE ${weak})
    endforeach()
  endif()
endfunction()
