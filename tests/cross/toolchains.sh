# shellcheck shell=bash disable=SC2034,SC2154
# Brings the cross compilers and the libraries' sources, and builds with them. Uses the functions and variables of ./dev.

install_zig() {
  python3 -m venv python
  python/bin/pip install --quiet --disable-pip-version-check --no-compile --target . "ziglang==$1"
  chmod +x ziglang/zig
}

# This version has the libc++ of LLVM 20, as Xcode 26 does. A later one would accept code that a Mac refuses.
need_zig() {
  once "$cache/zig-0.15.2" install_zig 0.15.2
  PATH=$cache/zig-0.15.2/ziglang:$PATH
  export ZIG_GLOBAL_CACHE_DIR=$cache/zig-cache ZIG_LOCAL_CACHE_DIR=$cache/zig-cache
}

# The native environment's header-only libraries suit any platform, but the headers beside them do not.
copy_header_libraries() {
  mkdir include
  for name in CLI doctest fmt httplib.h hwy nlohmann toml++ utf8 utf8.h; do
    cp -RL "$1/$name" include
  done
}

debian_mirror() {
  # shellcheck disable=SC2016
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 2>/dev/null | sed -n 1p
}

# Debian 13 is the first with Mbed TLS 3.6. apt checks the signatures, and changes nothing outside this folder.
unpack_debian_sources() {
  mkdir -p apt/lists/partial apt/parts
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) trixie main" >apt/list
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/apt/list" -o "Dir::Etc::SourceParts=$PWD/apt/parts"
    -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  for package in libzstd mbedtls utf8proc yaml-cpp; do
    (cd apt && "${apt[@]}" source --download-only $package)
    mkdir $package
    tar -xf apt/${package}_*.orig.tar.* --strip-components=1 -C $package
  done
  rm -rf apt
}

# cross_compile PLATFORM TARGET: builds into build/PLATFORM, unoptimised but for the encoder's kernels.
cross_compile() {
  local headers sources=$cache/debian-sources
  headers=$cache/headers-$(fingerprint "$root/environment.yml")
  once "$headers" copy_header_libraries "$(dirname "$(command -v cmake)")/../include"
  # `compile` adds these to every build but the release.
  local sanitized_options=(
    -Wno-deprecated -UCMAKE_C_COMPILER -UCMAKE_CXX_COMPILER --toolchain "$root/cmake/toolchains/$1.cmake"
    -DCMAKE_BUILD_TYPE=None -DLUMEN_TESTS=ON "-DLUMEN_PACKED_MODEL=$root/build/release/model.bin"
    "-DCMAKE_FIND_ROOT_PATH=$headers" "-DCMAKE_PREFIX_PATH=$headers"
  )
  # For the others, precompiled headers would hide an include that only libc++ needs.
  if [ "$1" = windows ]; then sanitized_options+=(-DLUMEN_PRECOMPILE=ON -DCMAKE_CXX_FLAGS=-fpch-preprocess); fi
  # Elsewhere, CMake downloads these four from their makers.
  if [ -n "$(debian_mirror)" ]; then
    once "$sources" unpack_debian_sources
    sanitized_options+=(
      "-DFETCHCONTENT_SOURCE_DIR_MBEDTLS=$sources/mbedtls" "-DFETCHCONTENT_SOURCE_DIR_UTF8PROC=$sources/utf8proc"
      "-DFETCHCONTENT_SOURCE_DIR_YAML=$sources/yaml-cpp" "-DFETCHCONTENT_SOURCE_DIR_ZSTD=$sources/libzstd"
    )
  fi
  compile "$@"
}
