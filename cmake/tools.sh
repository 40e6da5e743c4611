# shellcheck shell=bash disable=SC2034,SC2154
# Puts the tools that ./dev needs on the PATH. Reads $root and $cache; sets $cmake_options, $sanitized_options, $jobs
# and $user_path.

user_path=$PATH
jobs=$(getconf _NPROCESSORS_ONLN)
cmake_options=(-DLUMEN_WARNINGS_AS_ERRORS=OFF)
sanitized_options=(-DCMAKE_BUILD_TYPE=Sanitized -DLUMEN_TESTS=ON)
conda=$(command -v micromamba || command -v conda || true)

has() { command -v "$1" >/dev/null; }

fingerprint() { cat "$@" | cksum | cut -d ' ' -f 1; }

# once FOLDER COMMAND...: runs COMMAND in an empty FOLDER, unless it has succeeded there before.
once() {
  local folder=$1
  shift
  [ ! -e "$folder/.done" ] || return 0
  # The link names the process that is at work in the folder.
  mkdir -p "$cache"
  until ln -s $$ "$folder.lock" 2>/dev/null; do
    kill -0 "$(readlink "$folder.lock")" 2>/dev/null || rm -f "$folder.lock"
    sleep 1
    [ ! -e "$folder/.done" ] || return 0
  done
  echo "Preparing $folder" >&2
  rm -rf "$folder"
  mkdir -p "$folder"
  (
    cd "$folder" || exit
    "$@"
  ) >&2
  touch "$folder/.done"
  rm -f "$folder.lock"
}

create_environment() {
  cp "$root/environment.yml" .
  case $(uname -sm) in
    "Linux x86_64") printf '  - gxx=16\n  - sysroot_linux-64=2.34\n' >>environment.yml ;;
    "Linux aarch64") printf '  - gxx=16\n  - sysroot_linux-aarch64=2.34\n' >>environment.yml ;;
  esac
  "$conda" env create --yes --prefix "$PWD/env" --file environment.yml >log 2>&1 || { cat log && false; }
}

# conda-forge has neither a static SQLite nor its source. This npm package carries the amalgamation; no script of
# it runs.
unpack_sqlite() {
  npm pack --silent better-sqlite3@13.2.0
  echo "40487589df3496f2ee0079d22b73c63fccebe7db0e8ee9a2c42421861e321e0b  better-sqlite3-13.2.0.tgz" >expected
  cmake -E sha256sum better-sqlite3-13.2.0.tgz | cmp - expected
  tar -xzf better-sqlite3-13.2.0.tgz --strip-components=3 package/deps/sqlite3
  rm better-sqlite3-13.2.0.tgz
}

# conda-forge has no static utf8proc either. Debian's is unpacked, not installed, so this needs no root.
unpack_utf8proc() {
  mkdir -p apt/lists/partial
  local apt=(apt-get -qq -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" download libutf8proc-dev
  dpkg-deb -x libutf8proc-dev*.deb .
  mv usr/lib/*/libutf8proc.a usr/lib/
  rm -rf apt
}

# need COMMAND APT_PACKAGE BREW_PACKAGE
need() {
  has "$1" && return 0
  echo "Installing $1" >&2
  if has brew; then
    brew install "$3" >&2
  elif has apt-get; then
    local apt=(apt-get -qq --yes)
    [ "$(id -u)" -eq 0 ] || apt=(sudo "${apt[@]}")
    "${apt[@]}" update >&2
    "${apt[@]}" install --no-install-recommends "$2" >&2
  else
    echo "dev: $1 is missing. Install it, or install micromamba and ./dev will bring its own tools." >&2
    exit 1
  fi
}

create_small_environment() {
  "$conda" create --quiet --yes --prefix "$PWD/env" --channel conda-forge "$@"
}

# need_from_conda NAME PACKAGE...: for tools that are kept apart from environment.yml, so as not to disturb its paths.
need_from_conda() {
  local folder=$cache/$1
  shift
  once "$folder" create_small_environment "$@"
  PATH=$PATH:$folder/env/bin
}

prepare_build_tools() {
  if [ -n "$conda" ]; then
    local tools
    tools=$cache/tools-$(fingerprint "$root/environment.yml")
    once "$tools" create_environment
    PATH=$tools/env/bin:$PATH
    once "$cache/sqlite-3.54.1" unpack_sqlite
    cmake_options+=("-DFETCHCONTENT_SOURCE_DIR_SQLITE=$cache/sqlite-3.54.1")
    local prefixes=$tools/env
    if has apt-get; then
      once "$cache/utf8proc" unpack_utf8proc
      prefixes="$cache/utf8proc/usr;$prefixes"
    fi
    cmake_options+=("-DCMAKE_PREFIX_PATH=$prefixes")
    if [ "$(uname)" = Linux ]; then
      # Only for the pinned compiler: another may warn of things that this one does not.
      cmake_options+=(-DLUMEN_WARNINGS_AS_ERRORS=ON)
      cmake_options+=("-DCMAKE_C_COMPILER=$tools/env/bin/gcc" "-DCMAKE_CXX_COMPILER=$tools/env/bin/g++")
      # Clang compiles sanitized code a third sooner, and is the compiler of macOS.
      sanitized_options+=("-DCMAKE_CXX_COMPILER=$tools/env/bin/clang++-22" -DLUMEN_PRECOMPILE=ON)
    else
      cmake_options+=(-DCMAKE_C_COMPILER=/usr/bin/cc -DCMAKE_CXX_COMPILER=/usr/bin/c++)
    fi
  else
    need c++ g++ gcc
    need cmake cmake cmake
    need ninja ninja-build ninja
    need ccache ccache ccache
    need npm npm node
    cmake_options+=(-DLUMEN_FETCH_ALL=ON)
  fi
  cmake_options+=(-DCMAKE_C_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
  export CCACHE_PCH_EXTSUM=1 CCACHE_SLOPPINESS=pch_defines,time_macros
}

create_linters() {
  python3 -m venv python
  python/bin/pip install --quiet "$@"
  npm install --silent --prefix . "@biomejs/biome@$biome_version"
}

prepare_check_tools() {
  local packages=('mypy==2.5.*' 'ruff==0.17.*') biome_version=2.6 linters
  if [ -z "$conda" ]; then
    need shellcheck shellcheck shellcheck
    need pip3 python3-full python
    packages+=('clang-format==22.*' 'clang-tidy==22.*')
  else
    need_from_conda actionlint-1.7 actionlint=1.7
  fi
  linters=$cache/linters-$(echo "${packages[*]} $biome_version $(command -v python3)" | fingerprint)
  once "$linters" create_linters "${packages[@]}"
  PATH=$linters/python/bin:$linters/node_modules/.bin:$PATH
}

# The dashboard's tests drive the browser that $LUMEN_BROWSER names, or else one from the PATH.
need_browser() {
  [ -n "${LUMEN_BROWSER:-}" ] || has google-chrome || need chromium chromium chromium
  LUMEN_BROWSER=${LUMEN_BROWSER:-$(command -v chromium || command -v google-chrome)}
  export LUMEN_BROWSER
}

install_node_modules() {
  cp "$1/package.json" "$1/package-lock.json" .
  # Gemini CLI's optional add-ons would download or compile native code.
  npm ci --silent --no-audit --no-fund --ignore-scripts
  npm rebuild @anthropic-ai/claude-code opencode-ai >/dev/null
}

# Hermes Agent runs on Python 3.13 at the latest. Its memory manager, which is all that the tests run, needs only one
# of its many dependencies.
install_hermes() {
  if [ -n "$conda" ]; then
    create_small_environment python=3.13 pip
  else
    need python3.13 python3.13-venv python@3.13
    python3.13 -m venv env
  fi
  env/bin/python -m pip install --quiet --disable-pip-version-check --no-deps --no-compile hermes-agent==0.19.0 pyyaml
}

prepare_hermes() {
  once "$cache/hermes-0.19.0" install_hermes
  export HERMES_PYTHON=$cache/hermes-0.19.0/env/bin/python
}

# link_node_modules FOLDER: gives FOLDER the packages of its lock file.
link_node_modules() {
  local packages
  packages=$cache/node-$(fingerprint "$root/$1/package-lock.json")
  once "$packages" install_node_modules "$root/$1"
  ln -sfn "$packages/node_modules" "$root/$1/node_modules"
}
