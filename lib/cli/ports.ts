import type { ListingFlags } from './listing';
import { listingCommand } from './remote-flags';

export const portsCommand = listingCommand('ports', 'list who holds which port on which node')
  .option('--state <state>', 'only nodes in this state, such as faulty, stale or conflict')
  .action(async (port: string | undefined, flags: ListingFlags) => (await import('./listing')).listPorts(port, flags));
