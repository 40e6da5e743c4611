# macOS on Apple silicon, by zig, which brings libc++ and the system's C headers but no frameworks.

set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(zig_target aarch64-macos.13.3)
include("${CMAKE_CURRENT_LIST_DIR}/zig.cmake")
