'use client';
import { BellOff, DatabaseZap, FileWarning, Unplug } from 'lucide-react';
import { useClusters } from '@/components/api/query';
import { Age, Time } from '@/components/time/time';
import { Banner } from '@/components/ui/banner';
import { plural } from '@/lib/model/count';
import { BannerStack } from './banner-stack';

/** Trouble with Portlight itself, on every page. */
export function ServerBanners() {
  const { data, error, dataUpdatedAt, errorUpdatedAt } = useClusters();
  return (
    <BannerStack>
      {data && error?.code === 'unreachable' && (
        <Banner tone="critical" icon={Unplug} title="Portlight cannot be reached.">
          What you see is <Age since={dataUpdatedAt} asOf={errorUpdatedAt} /> old, from <Time value={dataUpdatedAt} />.
          This page keeps trying.
        </Banner>
      )}
      {data?.history.state === 'paused' && (
        <Banner
          tone="warning"
          icon={DatabaseZap}
          title={data.history.partly ? 'History is not working fully.' : 'History is paused.'}
        >
          The live view goes on{!data.history.partly && ', but nothing is being recorded'}. {data.history.reason}
        </Banner>
      )}
      {data?.receivers?.map(
        ({ name, failure, waiting }) =>
          failure && (
            <Banner key={name} tone="warning" icon={BellOff} title={`Notifications do not reach ${name}.`}>
              Since <Time value={failure.since} />, {failure.reason}.{' '}
              {waiting > 0 && `Portlight keeps trying, with ${plural(waiting, 'notification')} waiting. `}
              Check it with <code>portlight notify test</code>.
            </Banner>
          ),
      )}
      {data?.catalogProblem && (
        <Banner tone="warning" icon={FileWarning} title="The catalog file is broken.">
          The last good one stays in use, but Portlight would not start with this one. {data.catalogProblem}
        </Banner>
      )}
      {data?.policyProblem && (
        <Banner tone="warning" icon={FileWarning} title="The policy file is broken.">
          The last good one stays in use, but Portlight would not start with this one. {data.policyProblem}
        </Banner>
      )}
    </BannerStack>
  );
}
