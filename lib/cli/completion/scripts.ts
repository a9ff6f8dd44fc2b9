// Each script hands the words typed so far to `portlight __complete`, so it never needs making again after an upgrade.
// Where that offers nothing, the shell completes file names.

const bash = `_portlight() {
  local line="\${COMP_LINE:0:COMP_POINT}" words candidate
  read -ra words <<< "$line"
  [[ $line == *[[:space:]] ]] && words+=('')
  # Bash replaces only what follows the word's last = or :
  local word="\${words[\${#words[@]}-1]}"
  local kept="\${word%"\${word##*[=:]}"}"
  COMPREPLY=()
  while IFS= read -r candidate; do
    COMPREPLY+=("\${candidate#"$kept"}")
  done < <("$1" __complete -- "\${words[@]:1}" 2>/dev/null)
}
complete -o default -F _portlight portlight
`;

const zsh = `#compdef portlight
_portlight() {
  local -a candidates
  candidates=(\${(f)"$("\${words[1]}" __complete -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#candidates )); then compadd -- $candidates; else _files; fi
}
if [[ $funcstack[1] == _portlight ]]; then _portlight; else compdef _portlight portlight; fi
`;

const fish = `function __portlight_complete
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -l candidates ($words[1] __complete -- $words[2..] "$word" 2>/dev/null)
    if set -q candidates[1]
        printf '%s\\n' $candidates
    else
        __fish_complete_path "$word"
    end
end
complete -c portlight -f -a '(__portlight_complete)'
`;

export const SCRIPTS = { bash, zsh, fish };
