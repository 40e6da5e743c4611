# shellcheck shell=bash
# Completes lumen's commands in bash 3.2 and later.
_lumen() {
  local word words=() candidates
  # Bash splits --flag=value into three words.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
    [ "$word" = = ] || words+=("$word")
  done
  [ "$word" != = ] || words+=("")
  COMPREPLY=()
  if candidates=$(lumen __complete "${words[@]}" 2>/dev/null); then
    compopt +o default 2>/dev/null
    while IFS=$'\t' read -r word _; do
      [ -z "$word" ] || COMPREPLY+=("$(printf %q "$word")")
    done <<<"$candidates"
  fi
}
complete -o default -F _lumen lumen
