# limited SECONDS COMMAND...: BusyBox's timeout would hold the pipe open after the command has ended.
limited() {
  seconds=$1
  shift
  "$@" &
  command=$!
  (sleep "$seconds" & trap 'kill $!; exit' TERM; wait; kill "$command") >/dev/null 2>&1 &
  timer=$!
  wait "$command" 2>/dev/null
  status=$?
  kill "$timer" 2>/dev/null
  return "$status"
}

# output NAME COMMAND...: what it prints and then its exit code, less the lines that grow with Services and pods.
output() {
  name=$1
  shift
  if ! command -v "$1" >/dev/null; then echo "out $name 127"; return; fi
  { limited 8 "$@" 2>&1; printf '\n%s\n' "$?"; } | awk -v name="$name" '
    /^(:|-A )KUBE-/ && !/^(:|-A )KUBE-(HOSTPORTS |HP-)/ || /\\ +veth / { next }
    NF { print "out " name " " $0 }'
}

forwarding_rules() {
  # Unlike `list tables`, this names the tables without fetching every rule.
  tables=$(output nft nft list flowtables)
  printf '%s\n' "$tables"
  for ip in ip ip6; do
    # Asking for a legacy table that is not in use would make the kernel create it.
    if grep -qx nat "net/${ip}_tables_names"; then
      output "legacy:$ip" "$(command -v "${ip}tables-legacy-save" || echo "${ip}tables-save")" -t nat
    fi
    case $tables in
      *"table $ip nat {"* | *'out nft 127')
        nat=$(output "iptables:$ip" "${ip}tables-nft-save" -t nat)
        printf '%s\n' "$nat"
        case $nat in *'-j KUBE-SERVICES'*) ;; *) output "nft:$ip:nat" nft --json "list table $ip nat" ;; esac ;;
    esac
  done
  printf '%s\n' "$tables" | sed -n 's/^out nft table \(.*\) {.*/\1/p' | while read -r family table; do
    case "$family $table" in
      ip*' nat' | ip*' filter' | ip*' mangle' | ip*' raw' | ip*' security') ;;
      *' kube-proxy' | *' ovn-kubernetes' | *' antrea') ;;
      # nft parses its arguments as a script.
      *[!\ A-Za-z0-9_./-]*) echo 'out nft:odd:name 1' ;;
      ip* | inet*) output "nft:$family:${table%% *}" nft --json "list table $family $table" ;;
    esac
  done
}
