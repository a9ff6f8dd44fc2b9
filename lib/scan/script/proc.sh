# sockets TAG [PORTS]: the listeners, a few connections from each of the ports, and connected UDP sockets on fixed ports.
sockets() {
  range=$(cat sys/net/ipv4/ip_local_port_range) || range='32768 60999'
  for table in tcp tcp6 udp udp6; do
    case $table in *6) [ -e "net/$table" ] || continue ;; esac
    awk -v tag="$1" -v table="$table" -v ports="$2" -v range="$range" '
      BEGIN { tcp = table ~ /tcp/; listening = tcp ? "0A" : "07"; for (n = split(ports, list, " "); n; n--) room[list[n]] = 8 }
      BEGIN { split(range, ends); low = sprintf("%04X", ends[1]); high = sprintf("%04X", ends[2]) }
      NR == 1 { next }
      $4 != listening {
        # Listeners come first, and a busy node has 100,000 connections after them.
        if (tcp && ports == "") exit
        port = substr($2, length($2) - 3)
        fixed = !tcp && (port < low || port > high) && !taken[port]++ && ++count <= 200
        if (!fixed && (!(port in room) || room[port]-- <= 0)) next
      }
      { print tag, table, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10 }' "net/$table" || echo "failed $table"
  done
}

# Runs a fixed number of programs, however many processes there are. A name cannot begin a line of its own, since
# grep starts each line with its file, and ls writes a line break as a question mark.
read_proc() {
  # While sockets come and go, the kernel may skip a row.
  sockets socket "$PORTS"
  sockets socket
  [ ! -e net/sctp/eps ] || sed 's/^/sctp /' net/sctp/eps || echo 'failed sctp'
  output bound perl -e "$ASK_KERNEL"
  ip -o -4 address show dev kube-ipvs0 | sed 's/^/ipvs /'
  grep -v kube-ipvs0 net/if_inet6 | sed 's/^/inet6 /'
  echo "uptime $(cat uptime)"
  echo @routes; cat net/fib_trie

  # A BusyBox without -q always does what it asks for.
  ls -dq . >/dev/null && quiet=-q
  echo @descriptors
  { errors=$(ls -ln $quiet [0-9]*/fd 2>&1 >&3); printf '@errors\n%s\n@\nlisted %s\n' "$errors" "$?"; } 3>&1
  echo @exe; ls -ldn $quiet [0-9]*/exe
  echo @net; ls -di net/tcp [0-9]*/net/tcp
  echo @files; grep -a '^Uid:' [0-9]*/status /dev/null; grep -a '' [0-9]*/cgroup [0-9]*/stat
  echo @; sockets again
}
