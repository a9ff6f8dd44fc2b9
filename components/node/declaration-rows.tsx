import { Td } from '@/components/ui/table';
import { PORT_HEAD, PortCells } from './port-cells';
import type { PortEntry } from './port-entries';

export const DECLARATION_HEAD = [...PORT_HEAD, 'By', 'As', 'Address'];

export function DeclarationRows({ entry, cluster }: { entry: PortEntry; cluster?: string }) {
  return entry.declarations.map(({ how, by, container, address, route }, index) => (
    <tr key={index}>
      {index === 0 && <PortCells entry={entry} span={entry.declarations.length} cluster={cluster} />}
      <Td className="min-w-52 wrap-anywhere">
        {by} {container && <span className="text-xs text-muted">container {container}</span>}
      </Td>
      <Td className="text-muted">
        {how} {route && <span className="inline-block text-xs">({route})</span>}
      </Td>
      <Td label="on" className="font-mono text-xs/5">
        {address ?? <span className="font-sans text-muted">any</span>}
      </Td>
    </tr>
  ));
}
