import type { Catalog } from '@/lib/catalog/catalog';
import { Scanner } from './scanner';

/** A scanner that starts afresh when the catalog changes, since what it remembers of processes and probes rests on that. */
export function catalogScanner(current: () => Catalog, root?: string): Pick<Scanner, 'scan' | 'close'> {
  let catalog = current();
  let scanner = new Scanner(catalog, root);
  return {
    scan() {
      if (catalog !== current()) {
        scanner.close();
        catalog = current();
        scanner = new Scanner(catalog, root);
      }
      return scanner.scan();
    },
    close: () => scanner.close(),
  };
}
