import { spawnSync } from 'node:child_process';
import type { ToolName } from './tool-list';
import { isRoot, tool } from './tools';

/** `root` is root on Linux; `control-plane` is all that `startControlPlane` takes, and `nodes` all that `startLab` does. */
export type Need = ToolName | 'linux' | 'root' | 'control-plane' | 'nodes';

function meet(need: Need): void {
  switch (need) {
    case 'linux':
      if (process.platform !== 'linux') throw new Error('This is not Linux. Use a Linux machine or VM.');
      return;
    case 'root':
      meet('linux');
      if (!isRoot) throw new Error('Lab nodes take root. Run `sudo -E env "PATH=$PATH" npm test`.');
      return;
    case 'control-plane':
      return demand('etcd', 'kube-apiserver');
    case 'nodes':
      meet('root');
      if (spawnSync(tool('unshare'), ['--net', '--pid', '--mount', '--uts', '--fork', 'true']).status !== 0) {
        throw new Error('Namespaces cannot be created here. Use a VM or a privileged container.');
      }
      return demand('control-plane', 'kube-proxy', 'kube-proxy-1.17', 'nsenter', 'ip', 'ss', 'nft', 'iptables', 'perl');
    default:
      tool(need);
  }
}

/** Installs what it can, and throws an error with advice for the first need that it cannot meet. */
export function demand(...needs: Need[]) {
  needs.forEach(meet);
}

/** Why one of the needs cannot be met, and what to do about it. Installs what it can. */
export function unmet(...needs: Need[]): string | undefined {
  try {
    demand(...needs);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

/**
 * For `describe.skipIf(lacks('control-plane'))` in Vitest and `test.skip(lacks('nodes'))` in Playwright.
 * It says why a test is skipped, and with CI=true throws instead.
 */
export function lacks(...needs: Need[]): boolean {
  const reason = unmet(...needs);
  if (!reason) return false;
  if (process.env.CI === 'true') throw new Error(`With CI=true no test may be skipped. ${reason}`);
  console.warn(`Skipping tests: ${reason}`);
  return true;
}
