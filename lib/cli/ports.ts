import { listingCommand, type ListingFlags } from './listing/command';

export const portsCommand = listingCommand('ports', 'list who holds which port on which node')
  .argument('[port]', 'ports to show, such as 10256, udp/53 or 30000-32767')
  .option('--state <state>', 'only nodes in this state, such as faulty, stale or conflict')
  .action(async (port: string | undefined, flags: ListingFlags) =>
    (await import('./listing/list')).listPorts({ ...flags, port }),
  );
