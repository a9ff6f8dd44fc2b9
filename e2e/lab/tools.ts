import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir, machine } from 'node:os';
import { delimiter, join } from 'node:path';
import { TOOLS, type Tool, type ToolName } from './tool-list';

export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'portlight', 'tools');
const SEARCH_PATH = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', '/sbin'];
const require = createRequire(import.meta.url);

export const isRoot = process.platform === 'linux' && process.getuid?.() === 0;

const onPath = (program: string) => SEARCH_PATH.map((folder) => join(folder, program)).filter(existsSync);
const cacheOf = (packageName: string) => join(CACHE, packageName.replace('=', '-'));

function hasVersion(path: string, { version }: Tool): boolean {
  return !version || version[1].test(spawnSync(path, version[0], { encoding: 'utf8' }).stdout ?? '');
}

function find(name: ToolName): string | undefined {
  const tool: Tool = TOOLS[name];
  const { programs = [name], conda, deb } = tool;
  const folders = conda
    ? [join(cacheOf(conda), 'bin')]
    : deb
      ? ['usr/bin', 'usr/sbin', 'bin'].map((bin) => join(cacheOf(deb), bin))
      : [];
  const cached = folders.flatMap((folder) => programs.map((program) => join(folder, program)));
  const found = cached.find(existsSync) ?? programs.flatMap(onPath).find((path) => hasVersion(path, tool));
  if (found || name !== 'chromium') return found;
  return [require('@playwright/test').chromium.executablePath() as string].find(existsSync);
}

function runInstaller(program: string, args: string[], cwd?: string) {
  console.error(`Running ${program} ${args.join(' ')}`);
  execFileSync(program, args, { cwd, stdio: 'pipe', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

/** A conda environment cannot be moved, so each process fills its own folder, and the first to finish gets the link. */
function fillCache(packageName: string, fill: (folder: string) => void) {
  const folder = `${cacheOf(packageName)}.${process.pid}`;
  mkdirSync(CACHE, { recursive: true });
  try {
    fill(folder);
    symlinkSync(folder, cacheOf(packageName));
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    if (!existsSync(cacheOf(packageName))) throw error;
  }
}

function install(name: ToolName) {
  const { conda, apt, deb, libraries = [] }: Tool = TOOLS[name];
  if (conda) {
    const [client] = ['micromamba', 'mamba', 'conda'].flatMap(onPath);
    if (!client) throw new Error('none of micromamba, mamba and conda is on PATH');
    return fillCache(conda, (folder) =>
      runInstaller(client, ['create', '-q', '-y', '-p', folder, '--override-channels', '-c', 'conda-forge', conda]),
    );
  }
  const [aptGet] = onPath('apt-get');
  // It fails while another process has the lock, and that process refreshes the lists anyway.
  if (aptGet && isRoot) spawnSync(aptGet, ['update']);
  if (aptGet && deb) {
    fillCache(deb, (folder) => {
      mkdirSync(folder);
      runInstaller(aptGet, ['download', deb, ...libraries], folder);
      for (const file of readdirSync(folder)) runInstaller('dpkg-deb', ['--extract', file, '.'], folder);
    });
  } else if (aptGet && apt && isRoot) {
    runInstaller(aptGet, ['-o', 'DPkg::Lock::Timeout=600', 'install', '-qy', '--no-install-recommends', apt]);
  } else if (name === 'chromium') {
    runInstaller(process.execPath, [require.resolve('@playwright/test/cli'), 'install', 'chromium']);
  } else {
    throw new Error(aptGet ? 'apt takes root' : 'there is no apt');
  }
}

function advice(name: ToolName): string {
  const { conda, apt, deb }: Tool = TOOLS[name];
  if (conda) return `Put it on PATH, or install micromamba, which gets ${conda} from conda-forge.`;
  if (deb) return `Put it on PATH; it comes with ${deb}.`;
  return `Run \`sudo apt-get install ${apt}\`${name === 'chromium' ? ' or `npx playwright install chromium`' : ''}.`;
}

function obtain(name: ToolName): string | Error {
  const present = find(name);
  if (present) return present;
  let cause = 'its package does not hold it';
  try {
    if (process.env.LAB_INSTALL === 'false') cause = 'LAB_INSTALL is false';
    else install(name);
  } catch (error) {
    cause = (error as Error).message.trim().split('\n').at(-1)!;
  }
  return find(name) ?? new Error(`${name} is missing and was not installed (${cause}). ${advice(name)}`);
}

const obtained = new Map<ToolName, string | Error>();

/** The path of a program, installed first if need be. Throws an error that says how to get it. */
export function tool(name: ToolName): string {
  const result = obtained.get(name) ?? obtain(name);
  obtained.set(name, result);
  if (result instanceof Error) throw result;
  return result;
}

/** LD_LIBRARY_PATH for the program of an unpacked Debian package. */
export const unpackedLibraries = (deb: string) => join(cacheOf(deb), 'usr/lib', `${machine()}-linux-gnu`);
