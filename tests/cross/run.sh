# shellcheck shell=bash disable=SC2154
# ./dev cross [PLATFORM...]: builds for other platforms on Linux x86-64, and tests what an emulator can run.

# shellcheck source=tests/cross/toolchains.sh
. "$root/tests/cross/toolchains.sh"

# round_trip PROGRAM EMULATOR
round_trip() {
  LUMEN_BINARY=$root/build/$1 LUMEN_EMULATOR=$2 node --test --test-reporter=spec tests/cross/round-trip.test.mjs
}

unit_tests() {
  ctest --test-dir "build/$1" --output-on-failure --no-tests=error --parallel "$jobs" --timeout 3600
}

# The release binary, on a processor without AVX. The static C library needs SSE4.2.
check_no_avx2() {
  need qemu-x86_64 qemu-user qemu
  compile release lumen
  round_trip lumen 'qemu-x86_64 -cpu Nehalem'
}

check_arm64() {
  need qemu-aarch64 qemu-user qemu
  need_from_conda arm64-glibc sysroot_linux-aarch64=2.34
  export QEMU_LD_PREFIX=$cache/arm64-glibc/env/aarch64-conda-linux-gnu/sysroot
  need_zig
  cross_compile arm64 all
  unit_tests arm64
  # The first has the dot product instructions, and the second does not.
  round_trip arm64/lumen 'qemu-aarch64 -cpu neoverse-n1'
  round_trip arm64/lumen 'qemu-aarch64 -cpu cortex-a53'
}

# A Windows of its own. It holds a link to the root folder, so it stays out of the checkout, where tools follow links.
start_wine() {
  need wine wine wine
  WINEPREFIX=$(mktemp -d)
  export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  # Otherwise each program would start the server, which would hold its pipes open.
  wineserver --persistent
  trap 'wineserver --kill; wineserver --wait; rm -rf "$WINEPREFIX"' EXIT
  HOME=$WINEPREFIX wineboot --init >/dev/null 2>&1
}

check_windows() {
  need_from_conda cross-windows 'gxx_impl_win-64>=15'
  cross_compile windows all
  export LC_ALL=C.UTF-8
  start_wine
  unit_tests windows
  round_trip windows/lumen.exe wine
}

check_macos() {
  need_zig
  cross_compile macos lumen
}

if [ -z "$conda" ] || [ "$(uname -sm)" != "Linux x86_64" ]; then
  echo "dev: cross needs Linux on x86-64, with micromamba or conda on the PATH" >&2
  exit 1
fi
[ $# -gt 0 ] || set -- no-avx2 windows macos arm64
for platform in "$@"; do
  if [ "$(type -t "check_${platform//-/_}")" != function ]; then
    echo "dev: there is no platform '$platform'; choose from no-avx2, windows, macos and arm64" >&2
    exit 2
  fi
done
compile release packed_model
for platform in "$@"; do
  echo "Checking $platform" >&2
  ("check_${platform//-/_}")
done
