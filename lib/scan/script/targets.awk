# Where to send health probes. This follows probeTargets in the agent, since a request can harm a program that expects none.

# The components that a process is or embeds, as ",kubelet,kube-proxy,". The kernel cuts a name to 15 characters.
function componentsOf(pid,   key, program) {
  if (!(pid in name)) return ""
  key = name[pid]; program = exe[pid]; sub(/.*\//, "", program); sub(/ \(deleted\)$/, "", program)
  if (length(key) == 15 && index(program, key) == 1 || !(key in component)) key = program
  return key in component ? "," component[key] "," : ""
}

# The addresses at which to reach a listener, if it is on one of this host.
function addressesOf(hex,   bytes, text, i) {
  for (i = 0; i < length(hex); i += 2) bytes = bytes substr(hex, order == "LE" ? i - i % 8 + 7 - i % 8 : i + 1, 2)
  if (bytes ~ /^0+$/) return length(bytes) == 8 ? "127.0.0.1" : "127.0.0.1 ::1"
  if (bytes ~ /^0+1$/ && length(bytes) == 32) return "::1"
  if (index(bytes, "00000000000000000000FFFF") == 1) bytes = substr(bytes, 25)
  if (length(bytes) == 8) {
    for (i = 1; i < 8; i += 2) text = text (i > 1 ? "." : "") number(substr(bytes, i, 2))
    return text ~ /^127\./ || text in own ? text : ""
  }
  for (i = 1; i < 32; i += 4) text = text (i > 1 ? ":" : "") substr(bytes, i, 4)
  return bytes in own && bytes !~ /^FE80/ ? text : ""
}

# Each of `probes` is "|PORT SCHEME PATH COMPONENT WHEN". WHEN says if another program on the port is asked too.
function chooseTargets(   last, i, n, a, inode, holders, entries, entry, list, free, running, total) {
  for (pid in instance) running = running componentsOf(pid)
  # `::` goes last, and takes only the loopback addresses that no other socket on the port has.
  for (last = 0; last <= 1; last++) for (i = 1; i <= listenerCount; i++) {
    inode = listeners[i]; split(probed[inode], endpoint, ":")
    if ((length(endpoint[1]) == 32 && endpoint[1] ~ /^0+$/) != last) continue
    holders = ""
    for (n = split(owners[inode], list, " "); n; n--) holders = holders componentsOf(list[n])
    for (n = split(probes, entries, "|"); n > 1; n--) {
      split(entries[n], entry, " ")
      if (entry[1] != number(endpoint[2])) continue
      if (!index(holders, "," entry[4] ",")) {
        if (entry[5] == "never" || index(holders, ",containerd,")) continue
        if (entry[5] == "running" && !index(running, "," entry[4] ",")) continue
      }
      free = ""
      for (a = split(addressesOf(endpoint[1]), list, " "); a; a--) {
        if (!((list[a], entry[1], entry[3]) in taken)) free = list[a] " " free
        taken[list[a], entry[1], entry[3]]
      }
      if (free != "" && ++total <= 64) print "target", entry[2], entry[1], entry[3], free
    }
  }
}
