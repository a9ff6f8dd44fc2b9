import { EyeOff } from 'lucide-react';
import { SIGHT_STYLES } from '@/components/status/styles';
import { Age, Time } from '@/components/time/time';
import { Banner } from '@/components/ui/banner';
import { Link } from '@/components/ui/link';
import type { NodeReport } from '@/lib/model/node-report';
import { blindSpotsOf } from './blind-spots';

/** Says which of a node's data is missing or stale. It comes first, since everything below may be incomplete. */
export function SightBanners({ report, asOf }: { report: NodeReport; asOf: string }) {
  const { sight, heardAt, problem } = report;
  const { tone, icon, meaning } = SIGHT_STYLES[sight];
  const spots = blindSpotsOf(report);
  return (
    <>
      {sight === 'stale' && (
        <Banner tone={tone} icon={icon} title="This data is stale.">
          {heardAt && (
            <>
              The agent was last heard <Age since={heardAt} asOf={asOf} /> ago, at <Time value={heardAt} />.{' '}
            </>
          )}
          The sockets below are its last report.
        </Banner>
      )}
      {sight === 'unconfirmed' && heardAt && (
        <Banner tone="warning" icon={icon} title="This may have changed.">
          Portlight last knew it to be current <Age since={heardAt} asOf={asOf} /> ago, at <Time value={heardAt} />.
        </Banner>
      )}
      {(sight === 'no-agent' || sight === 'malformed' || sight === 'not-covered') && (
        <Banner tone={tone} icon={icon} title={meaning}>
          {problem && <span className="block font-mono text-xs/5">{problem}</span>}
          Only what Kubernetes says of it is shown.{' '}
          {sight === 'no-agent' && (
            <>
              Run the agent there, or{' '}
              <Link href="/import" className="link">
                import
              </Link>{' '}
              the output of <code className="font-mono text-xs">sudo ss -tulpne</code>.
            </>
          )}
        </Banner>
      )}
      {spots.length > 0 && (
        <Banner icon={EyeOff} title="Not everything is in sight.">
          {spots.length === 1 ? (
            spots[0]
          ) : (
            <ul className="list-inside list-disc">
              {spots.map((spot) => (
                <li key={spot}>{spot}</li>
              ))}
            </ul>
          )}
        </Banner>
      )}
    </>
  );
}
