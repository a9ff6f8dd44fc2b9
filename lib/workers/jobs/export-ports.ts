import { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import type { NodeView } from '@/lib/model/node-view';
import { csvRows } from '@/lib/views/csv';
import { inventory, INVENTORY_COLUMNS } from '@/lib/views/inventory';
import type { Selection } from '@/lib/views/selection';

type Input = Pick<Selection, 'nodes' | 'nodePorts'> & { views: NodeView[]; components: Component[]; csv: boolean };

/** The rows of some nodes: as lines of CSV, or as the items of a JSON array without its brackets. */
export function exportPorts({ views, components, csv, ...selection }: Input): Uint8Array {
  const rows = inventory(selection, views, new Catalog(components));
  return Buffer.from(csv ? csvRows(INVENTORY_COLUMNS, rows) : JSON.stringify(rows).slice(1, -1));
}
