import { Card, Section } from '@/components/ui/section';
import type { NodeReport } from '@/lib/model/node-report';
import type { PortRange } from '@/lib/model/port';

const formatRange = ({ from, to }: PortRange) => (from === to ? `${from}` : `${from}-${to}`);
const listOrNone = (values?: string[]) => values && (values.length ? values : ['none']);

export function NodeSettings({ report }: { report: NodeReport }) {
  const { node, addresses, localhost, ephemeralRange, reservedPorts, agentVersion } = report;
  const facts = Object.entries({
    Addresses: addresses ?? node?.addresses,
    'localhost is': listOrNone(localhost),
    'Ephemeral ports': ephemeralRange && [formatRange(ephemeralRange)],
    'Reserved ports': listOrNone(reservedPorts?.map(formatRange)),
    Agent: agentVersion ? [agentVersion] : undefined,
    Runtime: node?.containerRuntimeVersion ? [node.containerRuntimeVersion] : undefined,
    'Provider id': node?.providerId ? [node.providerId] : undefined,
    'Boot id': node?.bootId ? [node.bootId] : undefined,
    'Pod images': [...new Set(report.pods.flatMap(({ containers }) => containers.flatMap(({ image }) => image ?? [])))],
    Taints: node?.taints.map(({ key, value, effect }) => `${key}${value ? `=${value}` : ''}:${effect}`),
    Labels: node && Object.entries(node.labels).map(([key, value]) => `${key}=${value}`),
  }).filter(([, values]) => values?.length);
  if (facts.length === 0) return null;

  return (
    <Section title="Settings">
      <Card>
        <dl
          tabIndex={0}
          className="grid max-h-96 sm:grid-cols-[auto_1fr] gap-x-5 gap-y-1.5 overflow-y-auto rounded-lg px-3 py-2.5 text-xs/5"
        >
          {facts.map(([name, values]) => (
            <div key={name} className="flex flex-wrap gap-x-3 sm:contents">
              <dt className="text-muted">{name}</dt>
              <dd className="flex flex-wrap gap-x-4 font-mono wrap-anywhere">
                {values?.map((value, index) => (
                  <span key={index}>{value}</span>
                ))}
              </dd>
            </div>
          ))}
        </dl>
      </Card>
    </Section>
  );
}
