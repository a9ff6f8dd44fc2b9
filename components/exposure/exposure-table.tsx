'use client';
import { NodeLinks } from '@/components/findings/node-links';
import { Age } from '@/components/time/time';
import { Badge } from '@/components/ui/badge';
import { Dash, Table, Td } from '@/components/ui/table';
import { describeAddress, exposureKey, RANDOM_PORT } from '@/lib/model/binding';
import { plural } from '@/lib/model/count';
import { describeOdd, isAgainstPolicy, type ExposedPort, type ExposureResponse } from '@/lib/model/exposure';
import { Danger } from './danger';
import { PolicyVerdict } from './policy-verdict';
import { PortLink } from './port-link';

const FORWARDS = { socket: undefined, 'host-port': 'hostPort', 'nat-rule': 'NAT rule', 'node-port': 'NodePort' };
/** More nodes than this are counted, and the Port screen names them. */
const FEW_NODES = 3;

/** A list's name in the URL may hold neither a colon nor a comma. */
const listName = (...parts: unknown[]) => parts.join('-').replace(/[^\w.-]+/g, '-');

function Nodes({ cluster, port }: { cluster: string; port: ExposedPort }) {
  const { nodeCount, pools, odd, policy, danger, owner } = port;
  const links = (name: string, { nodes, nodeCount }: Pick<ExposedPort, 'nodes' | 'nodeCount'>) => (
    <NodeLinks
      list={listName(exposureKey(port, owner ?? undefined), name)}
      {...{ cluster, nodes, nodeCount }}
      port={port.port === RANDOM_PORT ? undefined : port}
    />
  );
  const allAreOdd = odd.reduce((sum, each) => sum + (each.kind === 'open' ? each.nodeCount : 0), 0) >= nodeCount;
  const named = isAgainstPolicy(policy)
    ? policy
    : (danger || nodeCount <= FEW_NODES || port.port === RANDOM_PORT) && port;
  return (
    <div className="flex flex-col gap-1">
      {!allAreOdd && (
        <p>
          {plural(nodeCount, 'node')}{' '}
          <span className="text-muted wrap-anywhere">
            in {pools.length > 3 ? plural(pools.length, 'pool') : pools.join(', ')}
          </span>
        </p>
      )}
      {!allAreOdd && named && links('open', named)}
      {odd.map((each) => (
        <div key={`${each.kind} ${each.pool}`} className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <span className="font-medium wrap-anywhere">{describeOdd(each)}</span>
          {links(`${each.kind}-${each.pool}`, each)}
        </div>
      ))}
    </div>
  );
}

type Props = { label: string; cluster: string; ports: ExposedPort[]; report: ExposureResponse };

export function ExposureTable({ label, cluster, ports, report }: Props) {
  const { hasPolicy, asOf } = report;
  const dated = report.ports.some(({ firstSeen }) => firstSeen);
  const head = [
    'Port',
    'Owner',
    'Address',
    'Nodes',
    ...(dated ? ['First seen'] : []),
    ...(hasPolicy ? ['Policy'] : []),
  ];
  return (
    <Table label={label} head={head}>
      {ports.map((port) => {
        const { owner, via, runsIn, addresses, danger, firstSeen, orEarlier, policy } = port;
        return (
          <tr key={exposureKey(port, owner ?? undefined)}>
            <Td className="md:w-32">
              <PortLink cluster={cluster} port={port} />
            </Td>
            <Td className="wrap-anywhere md:w-[26%]">
              {owner ? <span className="font-medium">{owner}</span> : <span className="text-muted">Unknown owner</span>}{' '}
              {FORWARDS[via] ? (
                <Badge>{FORWARDS[via]}</Badge>
              ) : (
                <span className="text-xs text-muted">{runsIn.join(', ')}</span>
              )}
              {danger && <Danger why={danger} />}
            </Td>
            <Td label="on" className="font-mono text-xs/5 md:w-36">
              {addresses.map(describeAddress).join(', ')}
            </Td>
            <Td wide>
              <Nodes cluster={cluster} port={port} />
            </Td>
            {dated && (
              <Td label={firstSeen && 'first seen'} className="whitespace-nowrap md:w-36">
                {firstSeen ? (
                  <span className={orEarlier ? 'text-muted' : undefined}>
                    <Age since={firstSeen} asOf={asOf} /> ago{orEarlier && ' or earlier'}
                  </span>
                ) : (
                  <Dash />
                )}
              </Td>
            )}
            {hasPolicy && (
              <Td wide className="md:w-[18%]">
                {policy ? <PolicyVerdict cluster={cluster} policy={policy} openOn={port.nodeCount} /> : <Dash />}
              </Td>
            )}
          </tr>
        );
      })}
    </Table>
  );
}
