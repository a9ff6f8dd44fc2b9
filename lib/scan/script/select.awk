# Keeps, of all that read_proc prints, what concerns listeners and known components.
BEGIN {
  for (n = split(names, list, " "); n; n--) {
    split(list[n], pair, "="); component[pair[1]] = pair[2]; known[substr(pair[1], 1, 9)]
  }
}
/^@/ { section = $1; next }
section == "@descriptors" {
  if (/^[0-9]+\/fd:$/) pid = $0 + 0
  else if ((at = index($0, " -> ")) && substr($0, at + 4, 8) == "socket:[") {
    inode = substr($0, at + 12, length($0) - at - 12)
    if (inode in wanted && !((pid, inode) in holds)) {
      holds[pid, inode]; holder[pid]; print "holds", pid, inode
      if (inode in probed) owners[inode] = owners[inode] " " pid
    }
  }
  next
}
section == "@errors" { if (/denied|not permitted/ && match($0, /[0-9]+\/fd/)) denied[substr($0, RSTART) + 0]; next }
section == "@exe" { if (match($0, /[0-9]+\/exe -> /)) exe[substr($0, RSTART) + 0] = substr($0, RSTART + RLENGTH); next }
section == "@net" { if ($2 == "net/tcp") hostNetwork = $1; else network[$2 + 0] = $1; next }
section == "@routes" {
  if ($1 == "|--") leaf = $2
  else if (/\/32 host LOCAL$/ && !(leaf in own) && !(leaf in service)) { own[leaf]; print "route |-- " leaf; print "route /32 host LOCAL" }
  next
}
section == "@files" {
  at = index($0, ":"); key = substr($0, 1, at - 1)
  if (key in file) file[key] = file[key] "\n" substr($0, at + 1)
  else { file[key] = substr($0, at + 1); if (key ~ /stat$/) pids[++count] = key + 0 }
  next
}
$1 == "ipvs" { sub(/\/.*/, "", $5); service[$5]; next }
$1 == "uptime" { ticks = $2 * 100; next }
$1 == "again" { print "again", $12; next }
$1 == "inet6" { own[toupper($2)] }
$1 == "sctp" { wanted[$9] }
$2 == "bound" && match($0, /ino:[0-9]+/) { wanted[substr($0, RSTART + 4, RLENGTH - 4)] }
$1 == "socket" {
  if (($2, $4, $5, $12) in seen) next
  seen[$2, $4, $5, $12]; wanted[$12]
  if ($6 == "0A" && index(probes, "|" number(substr($4, length($4) - 3)) " ")) { probed[$12] = $4; listeners[++listenerCount] = $12 }
}
{ print }

function number(hex,   value, i) {
  for (i = 1; i <= length(hex); i++) value = value * 16 + index("123456789ABCDEF", substr(hex, i, 1))
  return value + 0
}
function printLines(tag, pid, text) { gsub(/\n/, "\n" tag " " pid " ", text); print tag " " pid " " text }

END {
  for (i = 1; i <= count; i++) {
    pid = pids[i]; text = file[pid "/stat"]
    # The name may hold brackets, so it ends at the last one. Zombies and kernel threads are left out.
    if (!match(text, /\) [^)]*$/)) continue
    head = substr(text, 1, RSTART)
    if (split(substr(text, RSTART + 2), field, " ") < 20 || field[1] ~ /[ZX]/ || int(field[7] / 2097152) % 2) continue
    name[pid] = substr(head, index(head, "(") + 1, length(head) - index(head, "(") - 1)
    parent[pid] = field[2]
    for (n = 1; n <= 20; n++) head = head " " field[n]
    printLines("stat", pid, head)
    if (pid in denied) print "denied", pid
    word = name[pid]; sub(/[: ].*/, "", word)
    if (!(substr(word, 1, 9) in known)) continue
    if (network[pid] != hostNetwork) { print "elsewhere", pid; continue }
    instance[pid]; copies[name[pid]]++; print "instance", pid
    if (ticks - field[20] < 500 && !(pid in holder)) young[pid]
  }
  for (i = 1; i <= count; i++) {
    pid = pids[i]
    if (pid in young && copies[name[pid]] > 1) print "young", pid
    # With its ancestors, which tell one program's workers from separate copies.
    if (pid in holder || pid in instance) for (; pid in name && !(pid in described); pid = parent[pid]) {
      described[pid]
      if (pid in exe) print "exe", pid, exe[pid]
      printLines("status", pid, file[pid "/status"]); printLines("cgroup", pid, file[pid "/cgroup"])
    }
  }
  chooseTargets()
  print "selected"
}
