# shellcheck shell=bash disable=SC2154
# ./dev faults [kills|disk|threads]: the long forms of the fault tests. ./dev sources this, in the root of the checkout.

faults_kills() {
  compile release lumen
  LUMEN_KILLS=${LUMEN_KILLS:-1000} LUMEN_SEED=${LUMEN_SEED:-$RANDOM} node --test --test-reporter=spec tests/e2e/kills.test.mjs
}

faults_disk() {
  compile sanitized operations_tests
  LUMEN_EVERY_WRITE=1 build/sanitized/src/operations/operations_tests --test-suite='failing disk'
}

faults_threads() {
  # SQLite has the flags of the other builds, so ccache has it. ThreadSanitizer still sees its locks.
  local sanitized_options=("${sanitized_options[@]}" -DCMAKE_BUILD_TYPE=Threads -DLUMEN_TESTS=OFF -DLUMEN_STATIC=OFF
    "-DCMAKE_C_FLAGS_THREADS=-O2 -DNDEBUG -ffunction-sections -fdata-sections"
    "-DCMAKE_CXX_FLAGS_THREADS=-O0 -g1 -fsanitize=thread")
  compile threads lumen
  link_node_modules tests/e2e

  # The tests empty a server's environment, keep its error stream and kill it, so the reports go to files.
  local folder=$root/build/threads status=0
  rm -rf "$folder/reports"
  mkdir "$folder/reports"
  printf '#!/bin/sh\nTSAN_OPTIONS="log_path=\\"%s/reports/race\\"" exec "%s/lumen" "$@"\n' "$folder" "$folder" >"$folder/watched"
  chmod +x "$folder/watched"
  LUMEN_BINARY=$folder/watched node --test --test-reporter=spec --test-concurrency=1 \
    tests/faults/threads.test.mjs tests/e2e/http-{server,rest,mcp}.test.mjs || status=$?
  if [ -n "$(ls "$folder/reports")" ]; then
    cat "$folder/reports"/* >&2
    status=1
  fi
  return "$status"
}

[ $# -gt 0 ] || set -- kills disk threads
for part in "$@"; do
  case $part in
    kills | disk | threads) "faults_$part" ;;
    *)
      echo "dev: the fault tests are kills, disk and threads; there is no '$part'" >&2
      exit 2
      ;;
  esac
done
