# shellcheck shell=bash disable=SC2154
# ./dev fuzz [TARGET [ARGUMENT...]]: runs each target, or one, for $LUMEN_FUZZ_SECONDS. The arguments go to libFuzzer.
# What it learns is kept in $cache/fuzz, and an input that breaks a rule is saved in build/fuzz/found.

sanitized_options+=(-DLUMEN_FUZZ=ON)
compile fuzz fuzzer

# fuzz_target NAME SOURCE SEEDS ARGUMENT...
fuzz_target() {
  local name=$1 source seeds corpus=$cache/fuzz/$1 found=$root/build/fuzz/found
  # shellcheck disable=SC2206 # They are patterns.
  source=($2) seeds=("tests/fuzz/inputs/$name" $3)
  shift 3
  mkdir -p "$corpus" "$found"
  # The string literals that libFuzzer can read as they are.
  LC_ALL=C grep -rhoE '"([] !#-[^-~]|\\[n"\\]){1,40}"' "${source[@]}" | sed 's/\\n/\\x0a/g' | grep -v '\\\\x0a' |
    sort -u >"$corpus.dict"
  echo "== $name" >&2
  LUMEN_FUZZ_TARGET=$name build/fuzz/tests/fuzz/fuzzer "$corpus" -dict="$corpus.dict" \
    -seed_inputs="$(find "${seeds[@]}" -type f | paste -sd , -)" -artifact_prefix="$found/$name-" \
    -max_total_time="${LUMEN_FUZZ_SECONDS:-180}" -timeout=20 -len_control=100 \
    -verbosity=0 -print_funcs=0 -print_final_stats=1 "$@"
}

wanted=${1:-}
[ $# -eq 0 ] || shift
targets=$(env -u LUMEN_FUZZ_TARGET build/fuzz/tests/fuzz/fuzzer)
if ! chosen=$(grep -e "^$wanted${wanted:+|}" <<<"$targets"); then
  echo "dev: there is no fuzz target '$wanted'. There are: $(cut -d '|' -f 1 <<<"$targets" | xargs)" >&2
  exit 2
fi

# Each input gets a scratch folder, and its store is synced. A crash leaves that folder behind.
if [ -w /dev/shm ]; then TMPDIR=/dev/shm; fi
TMPDIR=$(mktemp -d "${TMPDIR:-/tmp}/lumen-fuzz-XXXXXX")
export TMPDIR UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}
trap 'rm -rf "$TMPDIR"' EXIT

failed=
while IFS='|' read -r name source seeds; do
  fuzz_target "$name" "$source" "$seeds" "$@" </dev/null || failed="$failed $name"
done <<<"$chosen"
if [ -n "$failed" ]; then
  echo "dev: failed:$failed. Once that is fixed, keep the input from build/fuzz/found in tests/fuzz/inputs." >&2
  exit 1
fi
