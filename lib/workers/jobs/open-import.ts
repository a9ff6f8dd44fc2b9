import { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { poolOf } from '@/lib/diagnosis/pool';
import { pack } from '@/lib/history/database/encoding';
import { unpackImport } from '@/lib/history/stores/imports';
import { byName, labelsOf } from '@/lib/model/names';
import { factsOf } from '@/lib/model/node-facts';
import { nodeRow } from '@/lib/views/node-row';
import { encodeList } from '@/lib/workers/encoded-list';

type Input = { packed: Buffer; components: Component[]; poolLabel?: string };

/** Each node's view stays compressed: unpacked, those of a large import would take as much memory as a whole fleet. */
export async function openImport({ packed, components, poolLabel }: Input) {
  const catalog = new Catalog(components);
  const { facts, findings, report } = await unpackImport(packed);
  const nodes = facts.nodes.toSorted(byName).map((view) => ({
    row: nodeRow(view, poolOf(view, poolLabel), catalog),
    labels: labelsOf(view),
    facts: factsOf(view),
    packedView: pack(JSON.stringify(view)),
  }));
  return { report, nodes: encodeList(nodes), findings: encodeList(findings), services: encodeList(facts.services) };
}
