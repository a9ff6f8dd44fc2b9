'use client';
import { EyeOff, History, Play } from 'lucide-react';
import { Banner } from '@/components/ui/banner';
import { Button } from '@/components/ui/button';
import type { Moment } from '@/lib/model/cluster';
import { useAt } from './at';
import { Age, Time } from './time';

/** Stays in view, and frames the window, for as long as the URL pins a moment. */
export function PastBanner({ moment: { asOf, unwatchedSince } }: { moment: Moment }) {
  const [at, setAt] = useAt();
  if (!at) return null;
  return (
    <>
      <div aria-hidden className="pointer-events-none fixed inset-0 z-40 border-3 border-past" />
      <div className="top-2 z-30 sm:sticky">
        <Banner
          tone="past"
          icon={History}
          title={
            <>
              You are viewing the past: <Time value={asOf} />.
            </>
          }
          action={
            <Button size="sm" icon={Play} onClick={() => setAt(null)}>
              Back to live
            </Button>
          }
        >
          Nothing here updates.
        </Banner>
      </div>
      {unwatchedSince && (
        <Banner tone="warning" icon={EyeOff} title="Portlight was not watching at this moment.">
          This is what it last saw, <Age since={unwatchedSince} asOf={asOf} /> earlier, at{' '}
          <Time value={unwatchedSince} />.
        </Banner>
      )}
    </>
  );
}
