import { Card, Section } from '@/components/ui/section';
import { Table } from '@/components/ui/table';
import type { NodeReport } from '@/lib/model/node-report';
import { OWNER_HEAD, OwnerCells } from './owner-cells';
import { socketlessInstances } from './port-entries';

export function Socketless({ report, asOf }: { report: NodeReport; asOf: string }) {
  const instances = socketlessInstances(report);
  if (instances.length === 0) return null;
  const unsure = !report.complete.tcp || report.listeners.some(({ owners, kernel }) => owners.length === 0 && !kernel);
  return (
    <Section
      title="Running without a socket"
      hint={unsure ? 'Known components that are not seen to listen' : 'Known components that listen on nothing'}
    >
      <Card>
        <Table label="Processes without a socket" head={OWNER_HEAD} className="max-h-96">
          {instances.map((owner) => (
            <tr key={owner.pid}>
              <OwnerCells owner={owner} asOf={asOf} />
            </tr>
          ))}
        </Table>
      </Card>
    </Section>
  );
}
