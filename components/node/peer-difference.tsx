import { CompareLink } from '@/components/compare/compare-link';
import { cellStyle } from '@/components/status/styles';
import { StatusBadge } from '@/components/status/status';
import { MomentLink, useAt } from '@/components/time/at';
import { Card, Section } from '@/components/ui/section';
import { Table, Td } from '@/components/ui/table';
import { formatCount } from '@/lib/model/count';
import type { NodeReport } from '@/lib/model/node-report';
import { nodePath } from '@/lib/model/paths';
import { portKey, samePort } from '@/lib/model/port';

const SHOWN = 100;

type Peer = NonNullable<NodeReport['peer']>;

function Owners({ names, loopback }: { names: string[] | null; loopback: boolean }) {
  if (names?.length) return `${names.join(', ')}${loopback ? ' (loopback only)' : ''}`;
  return <span className="text-muted">{names ? 'an unknown owner' : 'unused'}</span>;
}

type Props = { node: string; peer: Peer; cells: NodeReport['cells']; faulty: boolean; cluster?: string };

export function PeerDifference({ node, peer, cells, faulty, cluster }: Props) {
  const [at] = useAt();
  const { name, differences } = peer;
  const peerName = cluster ? (
    <MomentLink href={nodePath(cluster, name)} className="link">
      {name}
    </MomentLink>
  ) : (
    name
  );
  const compare = cluster && (
    <CompareLink cluster={cluster} sides={{ beforeNode: name, afterNode: node, at }}>
      Compare in full
    </CompareLink>
  );
  return (
    <Section title="Against a healthy peer" hint={peerName} actions={compare}>
      <Card>
        {differences.length === 0 ? (
          <p className="px-3 py-2 text-muted">
            {faulty
              ? 'No port differs. The findings above are what sets this node apart.'
              : 'The same ports, held by the same programs.'}
          </p>
        ) : (
          <Table label="Differences from the peer" head={['Port', 'Here', 'On the peer']} className="max-h-96">
            {differences.slice(0, SHOWN).map(({ here, there, fault, loopback, ...port }) => (
              <tr key={portKey(port)} className="wrap-anywhere">
                <Td className="w-28 font-mono text-xs/5 font-semibold whitespace-nowrap">{portKey(port)}</Td>
                <Td label="here">
                  <Owners names={here} loopback={loopback === 'here'} />{' '}
                  {fault && (
                    <StatusBadge status={cellStyle(cells.find((cell) => samePort(cell, port)) ?? { state: fault })} />
                  )}
                </Td>
                <Td label="on the peer">
                  <Owners names={there} loopback={loopback === 'there'} />
                </Td>
              </tr>
            ))}
          </Table>
        )}
        {differences.length > SHOWN && (
          <p className="border-t px-3 py-2 text-muted">and {formatCount(differences.length - SHOWN)} more</p>
        )}
      </Card>
    </Section>
  );
}
