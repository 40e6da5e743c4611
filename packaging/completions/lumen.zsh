#compdef lumen
# Completes lumen's commands in zsh, from a folder on $fpath or sourced after compinit.
_lumen() {
  local output
  local -a candidates
  if output=$(lumen __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null); then
    candidates=(${(f)${output//:/\\:}})
    candidates=(${${candidates%$'\t'}/$'\t'/:})
    _describe lumen candidates
  else
    compset -P '--*='
    _files
  fi
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _lumen "$@"; else compdef _lumen lumen; fi
