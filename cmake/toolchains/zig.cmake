# Compiles for `zig_target` with the zig on the PATH.

# Left alone, zig adds debugging information, and UBSan where it does not optimise.
set(zig_options -target ${zig_target} -g0 -fno-sanitize=undefined)
set(CMAKE_C_COMPILER zig cc ${zig_options})
set(CMAKE_CXX_COMPILER zig c++ ${zig_options})
foreach(language C CXX)
  # Zig has a cache of its own.
  set(CMAKE_${language}_COMPILER_LAUNCHER "")
  set(CMAKE_${language}_ARCHIVE_CREATE "zig ar qcs <TARGET> <OBJECTS>")
  set(CMAKE_${language}_ARCHIVE_FINISH "")
endforeach()
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
include("${CMAKE_CURRENT_LIST_DIR}/no_host_libraries.cmake")
