# shellcheck shell=bash disable=SC2154
# ./dev package [--no-test]: makes the packages in build/packages, then installs and tries each. Sourced by ./dev.

release=$root/build/release
packages=$root/build/packages

make_bundle() {
  local files=$release/mcpb
  rm -rf "$files"
  cmake --install "$release" --prefix "$files" --strip >/dev/null
  cp "$release/mcpb-manifest.json" "$files/manifest.json"
  "$root/packaging/node_modules/.bin/mcpb" pack "$files" "$1" >/dev/null
}

# make_formula TARBALL: for the tarball at $LUMEN_RELEASE_URL, or else where it now is.
make_formula() {
  local formula version
  version=$("$root/build/lumen" --version)
  formula=$(<"$root/packaging/lumen.rb.in")
  formula=${formula/@url@/${LUMEN_RELEASE_URL:-file://$packages}/$1}
  formula=${formula/@version@/${version#lumen }}
  echo "${formula/@sha256@/$(cut -d ' ' -f 1 "$1.sha256")}" >lumen.rb
}

make_packages() (
  local generators=TGZ tarball
  if has dpkg; then generators="TGZ;DEB"; fi
  compile release lumen
  compile release notices
  link_node_modules packaging
  rm -rf "$packages"
  mkdir -p "$packages"
  cd "$packages" || exit
  umask 022
  cpack --config "$release/CPackConfig.cmake" -G "$generators" -B "$packages" >/dev/null
  rm -rf _CPack_Packages
  tarball=$(echo ./*.tar.gz)
  tarball=${tarball#./}
  make_bundle "${tarball%.tar.gz}.mcpb"
  cmake -E sha256sum "${tarball%.tar.gz}.mcpb" >"${tarball%.tar.gz}.mcpb.sha256"
  make_formula "$tarball"
  printf '%s\n' "$packages"/*
)

test_packages() {
  need zsh zsh zsh
  need fish fish fish
  need mandoc mandoc mandoc
  need ruby ruby ruby
  link_node_modules tests/e2e
  LUMEN_CMAKE_OPTIONS=$(printf '%s\n' "-DLUMEN_DOWNLOADS=$cache/downloads" "${cmake_options[@]}") \
    node --test --test-reporter=spec --test-concurrency=1 "$root"/tests/packaging/*.test.mjs
}

case $* in
  "")
    make_packages
    test_packages
    ;;
  --no-test) make_packages ;;
  *)
    echo "Usage: ./dev package [--no-test]" >&2
    exit 2
    ;;
esac
