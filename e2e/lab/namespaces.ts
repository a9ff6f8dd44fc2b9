import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { Program, run } from './program';
import { tool } from './tools';

export type StartOptions = {
  /** The path that /proc/PID/cgroup shows. It is a file mounted there, so the host's cgroups are left alone. */
  cgroup?: string;
  env?: Record<string, string>;
};

/** Where a node keeps the programs that run under a given name. */
export const NAMED_PROGRAMS = '/run/bin';

// Pid 1 ends when its stdin does, which is at the latest when this process ends, and takes the whole node along.
const INIT = `set -e
  mount -n -t tmpfs tmpfs /run
  mkdir ${NAMED_PROGRAMS}
  touch /run/hosts
  mount -n --bind /run/hosts /etc/hosts
  echo "$1" > /proc/sys/kernel/hostname
  echo ready
  cat; exit`;

const LAUNCH = `set -e
  if [ -n "$1" ]; then
    echo "0::$1" > /run/cgroup.$$
    mount -n --bind /run/cgroup.$$ /proc/$$/cgroup
  fi
  shift
  echo $$ >&3
  exec "$@" 3>&-`;

/** A process on a node. */
export class NodeProgram extends Program {
  /** As seen on the node. */
  pid = 0;

  constructor(
    child: ChildProcess,
    private readonly namespaces: Namespaces,
  ) {
    super(child);
  }

  override async signal(signal: NodeJS.Signals) {
    await this.namespaces.kill(this.pid, signal);
  }
}

/** Network, PID, mount and UTS namespaces, with a /run and an /etc/hosts of their own. */
export class Namespaces {
  private constructor(private readonly init: Program) {}

  static async create(hostname: string): Promise<Namespaces> {
    const flags = ['--net', '--pid', '--mount', '--uts', '--fork', '--kill-child', '--mount-proc'];
    const init = new Program(spawn(tool('unshare'), [...flags, 'sh', '-c', INIT, 'sh', hostname], { detached: true }));
    await init.untilOutput(/ready/);
    return new Namespaces(init);
  }

  /** A process of the host that is in the network namespace. */
  get hostPid(): number {
    return this.init.child.pid!;
  }

  /** The command that runs its further arguments inside, or a shell without any. */
  get enter(): [string, ...string[]] {
    const pids = `--pid=/proc/${this.hostPid}/ns/pid_for_children`;
    return [tool('nsenter'), `--target=${this.hostPid}`, '--net', '--mount', '--uts', pids];
  }

  run(command: string[]): Promise<string> {
    const [nsenter, ...flags] = this.enter;
    return run(nsenter, [...flags, ...command]);
  }

  /** Gives a path from which `program` runs as `name`, in both /proc/PID/comm and /proc/PID/exe. */
  async install(program: string, name: string): Promise<string> {
    const path = `${NAMED_PROGRAMS}/${name}`;
    await this.run(['sh', '-c', '[ -e "$2" ] || touch "$2"; mount -n --bind "$1" "$2"', 'sh', program, path]);
    return path;
  }

  async start(command: string[], { cgroup = '', env }: StartOptions = {}): Promise<NodeProgram> {
    const [nsenter, ...flags] = this.enter;
    const child = spawn(nsenter, [...flags, 'sh', '-c', LAUNCH, 'sh', cgroup, ...command], {
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      env: { NODE_ENV: 'production', PATH: `${process.env.PATH}:/usr/sbin:/sbin`, HOME: '/run', ...env },
      detached: true,
    });
    const program = new NodeProgram(child, this);
    const announced = once(child.stdio[3]!, 'data').then(([line]) => Number(line));
    program.pid = await Promise.race([announced, program.exited.then(() => 0)]);
    if (program.pid) return program;
    throw new Error(`Could not start ${command.join(' ')}: ${program.output}`);
  }

  /** Signals a process by the pid that it has inside. One that has already ended is no error. */
  async kill(pid: number, signal: NodeJS.Signals = 'SIGKILL') {
    await this.run(['sh', '-c', 'kill -s "$1" "$2" || [ ! -e "/proc/$2" ]', 'sh', signal.slice(3), String(pid)]);
  }

  async stop() {
    this.init.child.stdin!.end();
    await this.init.exited;
  }
}
