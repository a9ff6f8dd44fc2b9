#!/bin/sh
# Portlight's scan of one Linux host. Run it as root, and give its output to `portlight diagnose`.
# It reads /proc and /etc/hosts, lists firewall rules, and sends GETs to the health ports of known components on this host.
# It writes no file, changes nothing, and reads no process's arguments or variables. It needs BusyBox, or coreutils with awk, grep and sed.

@SETTINGS@

@PARTS@

report() {
  echo "portlight-scan 1 begin $(cat sys/kernel/hostname)"
  echo "self $self"
  echo "time $(date +%s)"
  echo "order $order"
  for file in sys/kernel/osrelease sys/net/ipv4/ip_local_port_range sys/net/ipv4/ip_local_reserved_ports; do
    text=$(cat "$file") && echo "${file##*/} $text"
  done
  grep '^btime ' stat
  output hosts grep -ai localhost 1/root/etc/hosts

  facts=$(read_proc | awk -v order="$order" -v names="$NAMES" -v probes="$PROBES" "$SELECT")
  printf '%s\n' "$facts"
  output ss ss -Hlntue
  output links ip -details -oneline link show up
  output wg wg show all listen-port
  forwarding_rules
  printf '%s\n' "$facts" | sed -n 's/^target //p' | probe_all

  # An exec probe or a fork bears a component's name for a moment, and is no second copy of it.
  young=$(printf '%s\n' "$facts" | sed -n 's/^young //p')
  [ -z "$young" ] || sleep 1
  for pid in $young; do [ -d "$pid" ] || echo "gone $pid"; done
  echo finished
}

# Escapes whatever a terminal or a chat might alter, and ends with counts that show whether all of it arrived.
encode() {
  awk 'BEGIN { for (code = 1; code < 256; code++) escaped[sprintf("%c", code)] = sprintf("%%%02X", code) }
    { gsub(/%/, "%25")
      while (match($0, /[^ -~]|[&*<`]/)) { byte = substr($0, RSTART, 1); gsub("[" byte "]", escaped[byte]) }
      sub(/ $/, "%20"); print
      gsub(/ /, ""); size += length($0) }
    END { printf "portlight-scan 1 end %d %d\n", NR, size }'
}

main() {
  export LC_ALL=C TZ=UTC PATH="$PATH:/usr/sbin:/sbin"
  unset QUOTING_STYLE
  cd /proc && read -r self <self/stat || { echo 'portlight: this host has no /proc, so it is not Linux' >&2; exit 1; }
  case $(uname -m) in s390* | ppc64 | ppc) order=BE ;; *) order=LE ;; esac
  report 2>/dev/null | encode
}

# The script itself may be on standard input.
main </dev/null
