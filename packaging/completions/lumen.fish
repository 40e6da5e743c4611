# Completes lumen's commands in fish.
function __lumen_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l last (commandline --current-token --cut-at-cursor)
    lumen __complete $words[2..] "$last" 2>/dev/null
    and return
    set -l flag (string match --regex -- '^--[^=]*=' "$last")
    string join \n -- "$flag"(__fish_complete_path (string replace --regex -- '^--[^=]*=' '' "$last"))
end
complete --command lumen --no-files --arguments '(__lumen_complete)'
