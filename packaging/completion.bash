# Bash completion for Patchscope. It asks the program, so it knows every option, preset and setting.

_patchscope() {
  local cur prev words cword
  _init_completion -n = || return
  local program=${words[0]} subcommand=() choices=
  ((cword > 1)) && [[ ${words[1]} =~ ^[a-z]+$ ]] && subcommand=("${words[1]}")

  if [[ $prev == --preset ]]; then
    choices=$("$program" settings --list | cut -d' ' -f1)
  elif [[ $prev == --set ]]; then
    choices=$("$program" settings --reference | sed -En 's/^\| `([a-z]+\.[a-z_0-9]+)`.*/\1=/p')
    compopt -o nospace 2>/dev/null
  elif [[ $cur == -* ]]; then
    choices=$("$program" "${subcommand[@]}" --help | grep -E '^  -' | grep -Eo -- '--[a-z-]+')
  else
    _filedir
    ((cword == 1)) && choices=$("$program" --help | sed -En '/^Subcommands/,$s/^  ([a-z]+) .*/\1/p')
  fi
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$choices" -- "$cur")
}

complete -F _patchscope patchscope
