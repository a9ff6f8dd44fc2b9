// Runs in the agent's container, and prints as JSON the files and links of /proc that the agent reads.
import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';

const files = {};
const links = {};

/** Processes end, descriptors close, and a kernel thread has no executable. */
function ifPresent(read) {
  try {
    read();
  } catch (error) {
    if (error.code !== 'ENOENT' && error.code !== 'ESRCH') throw error;
  }
}

const file = (path) => ifPresent(() => (files[path] = readFileSync(`/proc/${path}`, 'utf8')));
const link = (path) => ifPresent(() => (links[path] = readlinkSync(`/proc/${path}`)));

for (const name of ['tcp', 'tcp6', 'udp', 'udp6', 'fib_trie', 'if_inet6']) file(`net/${name}`);
for (const name of ['ip_local_port_range', 'ip_local_reserved_ports']) file(`sys/net/ipv4/${name}`);
['stat', '1/root/etc/hosts'].forEach(file);

for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
  ifPresent(() => {
    const descriptors = readdirSync(`/proc/${pid}/fd`);
    if (statSync(`/proc/${pid}/net/tcp`).ino === statSync('/proc/net/tcp').ino) links[`${pid}/net`] = '../net';
    else file(`${pid}/net/tcp`);
    for (const name of ['stat', 'status', 'cgroup']) file(`${pid}/${name}`);
    for (const name of ['exe', ...descriptors.map((fd) => `fd/${fd}`)]) link(`${pid}/${name}`);
  });
}
console.log(JSON.stringify({ files, links }));
