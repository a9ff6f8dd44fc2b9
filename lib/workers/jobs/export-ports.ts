import { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import type { Included } from '@/lib/model/inventory';
import type { NodeView } from '@/lib/model/node-view';
import { csvRows } from '@/lib/views/csv';
import { inventory, INVENTORY_COLUMNS, type Exported } from '@/lib/views/inventory';

type Input = Exported & { include?: Included; views: NodeView[]; components: Component[]; csv: boolean };

/** The rows of some nodes: as lines of CSV, or as the items of a JSON array without its brackets. */
export function exportPorts({ views, components, csv, include, ...selection }: Input): Uint8Array {
  const rows = inventory(selection, views, new Catalog(components), include);
  return Buffer.from(csv ? csvRows(INVENTORY_COLUMNS, rows) : JSON.stringify(rows).slice(1, -1));
}
