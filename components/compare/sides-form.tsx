'use client';
import { ArrowLeftRight } from 'lucide-react';
import { useState, type FormEvent } from 'react';
import { isImport, useApi, useClusters } from '@/components/api/query';
import { useZone } from '@/components/time/zone';
import { Button } from '@/components/ui/button';
import { Field, Input, Select } from '@/components/ui/input';
import { useRouter } from '@/components/ui/link';
import { Card } from '@/components/ui/section';
import type { ComparedSide } from '@/lib/model/compare';
import { fromField, toField } from './moment-field';
import { urlOfChoices, type SideChoice } from './sides';

type Named = { name: string; title: string };
type SideProps = {
  legend: string;
  noMoment: string;
  choice: SideChoice;
  onChange(choice: SideChoice): void;
  clusters: Named[];
  known: ComparedSide[];
};

function SideFields({ legend, noMoment, choice, onChange, clusters, known }: SideProps) {
  const zone = useZone();
  const { cluster, at, pool, node } = choice;
  const pools = known.flatMap((side) => (side.cluster === cluster ? side.pools : []));
  const listed = clusters.some(({ name }) => name === cluster)
    ? clusters
    : [{ name: cluster, title: cluster }, ...clusters];
  return (
    <fieldset className="min-w-0 flex-1">
      <legend className="mb-1.5 text-base font-semibold">{legend}</legend>
      <div className="grid gap-x-3 gap-y-2 sm:grid-cols-2">
        <Field label="Cluster or import">
          <Select
            value={cluster}
            onChange={({ target }) => onChange({ cluster: target.value, at: null, pool: null, node: null })}
          >
            {listed.map(({ name, title }) => (
              <option key={name} value={name}>
                {title}
              </option>
            ))}
          </Select>
        </Field>
        <Field
          label={`Moment, in ${zone === 'utc' ? 'UTC' : 'local time'}`}
          hint={isImport(cluster) ? 'An import has only one' : noMoment}
        >
          <Input
            key={`${cluster} ${zone}`}
            type="datetime-local"
            step={1}
            disabled={isImport(cluster)}
            defaultValue={toField(at, zone)}
            onChange={({ target }) => onChange({ ...choice, at: fromField(target.value, zone, at) })}
          />
        </Field>
        <Field label="Pool">
          <Select
            value={pool ?? ''}
            onChange={({ target }) => onChange({ ...choice, pool: target.value || null, node: null })}
          >
            <option value="">Every pool</option>
            {[...new Set([...pools, ...(pool ? [pool] : [])])].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
        <Field label="Node">
          <Input
            value={node ?? ''}
            placeholder="Every node"
            spellCheck={false}
            autoCapitalize="off"
            onChange={({ target }) => onChange({ ...choice, node: target.value.trim() || null, pool: null })}
          />
        </Field>
      </div>
    </fieldset>
  );
}

type Props = { before: SideChoice; after: SideChoice; known: ComparedSide[]; swapped?: string };

/** Give it a `key` that changes with the URL, since it holds what is typed until Compare is pressed. */
export function SidesForm({ known, swapped, ...chosen }: Props) {
  const router = useRouter();
  const [before, setBefore] = useState(chosen.before);
  const [after, setAfter] = useState(chosen.after);
  const imports = useApi('/imports').data?.imports ?? [];
  const clusters = [
    ...(useClusters().data?.clusters ?? []),
    ...imports.map(({ cluster, title }) => ({ name: cluster, title: `Import: ${title}` })),
  ];
  function submit(event: FormEvent) {
    event.preventDefault();
    router.push(urlOfChoices(before, after));
  }
  return (
    // On a phone it would push the answer off the screen.
    <Card className="max-sm:order-last">
      <form aria-label="What to compare" onSubmit={submit} className="flex flex-col gap-3 p-3">
        <div className="flex flex-col gap-x-8 gap-y-4 lg:flex-row">
          <SideFields
            legend="Before"
            noMoment="If empty: as After, or an hour earlier"
            choice={before}
            onChange={setBefore}
            {...{ clusters, known }}
          />
          <SideFields
            legend="After"
            noMoment="If empty: now"
            choice={after}
            onChange={setAfter}
            {...{ clusters, known }}
          />
        </div>
        <div className="flex gap-2">
          <Button type="submit" variant="primary">
            Compare
          </Button>
          <Button icon={ArrowLeftRight} disabled={!swapped} onClick={() => router.push(swapped!)}>
            Swap sides
          </Button>
        </div>
      </form>
    </Card>
  );
}
