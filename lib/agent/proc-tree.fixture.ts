import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

type Stat = { name: string; ppid?: number; startTicks?: number; state?: string; flags?: number };
export type Row = { port: number; inode: number; state?: string; queued?: number };

export const statLine = (pid: number, { name, ppid = 1, startTicks = pid, state = 'S', flags = 0 }: Stat) =>
  `${pid} (${name}) ${state} ${ppid} 1 1 0 -1 ${flags} 0 0 0 0 0 0 0 0 20 0 1 0 ${startTicks} 0 0\n`;

/** A folder laid out as /proc. Its sockets are on 192.0.2.1, which is no machine's own, so nothing is probed. */
export class ProcTree {
  readonly root = mkdtempSync(join(tmpdir(), 'portlight-proc-'));

  constructor() {
    this.write('stat', 'cpu 0\nbtime 1700000000\n');
    this.write('sys/net/ipv4/ip_local_port_range', '32768\t60999\n');
    this.write('sys/net/ipv4/ip_local_reserved_ports', '\n');
    this.write('sys/kernel/osrelease', '6.8.0-1-generic\n');
    this.write('self/status', 'CapEff:\t0000000000001000\n');
    this.table('tcp', []);
    this.table('udp', []);
    this.start(1, { name: 'systemd', ppid: 0 });
    this.write('1/root/etc/hosts', '127.0.0.1 localhost\n');
  }

  write(path: string, text: string) {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), text);
  }

  remove(path: string | number = '') {
    rmSync(join(this.root, String(path)), { recursive: true, force: true });
  }

  table(protocol: 'tcp' | 'udp', rows: Row[]) {
    const lines = rows.map(({ port, inode, state = protocol === 'tcp' ? '0A' : '07', queued = 0 }, index) => {
      const hex = port.toString(16).toUpperCase().padStart(4, '0');
      return `${index}: 010200C0:${hex} 00000000:0000 ${state} 0:${queued.toString(16)} 0:0 0 0 0 ${inode}\n`;
    });
    this.write(`net/${protocol}`, `sl local_address\n${lines.join('')}`);
  }

  /** Replaces any process of that pid. */
  start(pid: number, { sockets = [], ownNetwork, ...stat }: Stat & { sockets?: number[]; ownNetwork?: boolean }) {
    this.remove(pid);
    this.write(`${pid}/stat`, statLine(pid, stat));
    this.write(`${pid}/status`, `Name:\tx\nTgid:\t${pid}\nUid:\t0\t33\t0\t0\n`);
    this.write(`${pid}/cgroup`, '0::/system.slice/a.service\n');
    mkdirSync(join(this.root, `${pid}/fd`));
    symlinkSync(`/usr/bin/${stat.name}`, join(this.root, `${pid}/exe`));
    if (ownNetwork) this.write(`${pid}/net/tcp`, '');
    else symlinkSync('../net', join(this.root, `${pid}/net`));
    sockets.forEach((inode, index) => this.open(pid, 3 + index, inode));
  }

  lastPid(pid: number) {
    this.remove('self');
    symlinkSync(String(process.pid), join(this.root, 'self'));
    this.write('sys/kernel/ns_last_pid', `${pid}\n`);
  }

  open(pid: number, fd: number, inode: number) {
    symlinkSync(`socket:[${inode}]`, join(this.root, `${pid}/fd/${fd}`));
  }
}
