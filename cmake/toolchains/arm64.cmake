# Linux on arm64, by zig. Its Clang and libc++ make this the nearest thing to a Mac that an emulator can run.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(zig_target aarch64-linux-gnu.2.34)
include("${CMAKE_CURRENT_LIST_DIR}/zig.cmake")
# Zig cannot link glibc statically. QEMU_LD_PREFIX says where the emulator finds it.
set(LUMEN_STATIC OFF CACHE BOOL "")
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)
