import { ScanSearch } from 'lucide-react';
import { useEffect } from 'react';
import { api } from '@/components/api/client';
import { useApi } from '@/components/api/query';
import { Button } from '@/components/ui/button';
import { CommandBlock } from '@/components/ui/command-block';
import { Link, useRouter } from '@/components/ui/link';
import { Card, Section } from '@/components/ui/section';
import { useWrite } from '@/components/write/use-write';
import { WriteError } from '@/components/write/write-error';
import type { ClusterSummary } from '@/lib/model/cluster';
import { formatCount, plural } from '@/lib/model/count';
import { clusterPath } from '@/lib/model/paths';

const INSTALL = 'helm install portlight deploy/chart -n portlight --create-namespace --set image.repository=IMAGE';

export const hasNoAgents = ({ source, sight }: ClusterSummary) =>
  source === 'kubernetes' && sight['no-agent'] > 0 && sight.live + sight.stale + sight.malformed === 0;

function ScanOnce({ cluster }: { cluster: string }) {
  const path = `${clusterPath(cluster)}/scan` as const;
  const { data: status } = useApi(path, { poll: true });
  const start = useWrite(path, () => api(path, { method: 'POST' }));
  const router = useRouter();
  const result = start.isSuccess ? status?.url : undefined;
  useEffect(() => {
    if (result) router.push(result);
  }, [result, router]);

  if (!status) return null;
  if (!status.plan) {
    return (
      <>
        <p className="text-muted">
          This server creates no pods. Scan with your own kubeconfig, and{' '}
          <Link href="/import" className="link">
            import
          </Link>{' '}
          the file.
        </p>
        <CommandBlock command="portlight scan --save scan.json" />
      </>
    );
  }
  const running = status.state === 'running';
  return (
    <>
      <p className="text-muted">{status.plan}</p>
      <div className="flex flex-wrap items-center gap-3">
        <Button
          variant="primary"
          icon={ScanSearch}
          disabled={running || start.isPending}
          onClick={() => start.mutate()}
        >
          Scan now
        </Button>
        <span role="status" className="text-muted">
          {running &&
            (status.total
              ? `Scanning: ${formatCount(status.done)} of ${plural(status.total, 'node')} done`
              : 'Starting')}
        </span>
        {status.url && (
          <Link href={status.url} className="link">
            Open the last scan
          </Link>
        )}
      </div>
      <WriteError title="The scan failed." error={start.error ?? (status.error ? new Error(status.error) : null)} />
    </>
  );
}

/** The two ways to sockets, for a cluster in which no agent reports. */
export function WithoutAgents({ cluster }: { cluster: string }) {
  return (
    <Section title="See this cluster’s sockets">
      <div className="grid gap-3 md:grid-cols-2">
        <Card className="flex flex-col gap-3 p-4">
          <h3 className="font-semibold">Scan once, with nothing installed</h3>
          <ScanOnce cluster={cluster} />
        </Card>
        <Card className="flex flex-col gap-3 p-4">
          <h3 className="font-semibold">Install the agent</h3>
          <p className="text-muted">It reports every change within seconds, which also gives you history and alerts.</p>
          <CommandBlock command={INSTALL} />
        </Card>
      </div>
    </Section>
  );
}
