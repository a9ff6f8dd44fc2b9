import { MomentLink } from '@/components/time/at';
import { describePorts, RANDOM_PORT } from '@/lib/model/binding';
import { portPath } from '@/lib/model/paths';
import type { Port } from '@/lib/model/port';

/** Leads to the Port screen, which random ports do not have. */
export function PortLink({ cluster, port }: { cluster: string; port: Port & { lastPort?: number } }) {
  const style = 'font-mono text-xs/5 font-semibold whitespace-nowrap';
  if (port.port === RANDOM_PORT) return <span className={style}>{describePorts(port)}</span>;
  return (
    <MomentLink href={portPath(cluster, port)} className={`link ${style}`}>
      {describePorts(port)}
    </MomentLink>
  );
}
