# Completes lumen's commands in fish.
function __lumen_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l last (commandline --current-token --cut-at-cursor)
    lumen __complete $words[2..] "$last" 2>/dev/null
    or __fish_complete_path "$last"
end
complete --command lumen --no-files --arguments '(__lumen_complete)'
