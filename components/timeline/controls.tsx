'use client';
import { ZoomOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatDuration } from '@/components/time/format';
import { Button } from '@/components/ui/button';
import { Segments } from '@/components/ui/segments';
import type { Span } from './spans';
import { presetOf, PRESETS, useTimelineView, type Preset } from './view';

const RANGES = (Object.keys(PRESETS) as Preset[]).map((value) => ({ value, label: value }));
const FORMS = [
  { value: 'chart', label: 'Chart' },
  { value: 'table', label: 'Table' },
];

/** Marks the range that is drawn. `usual` is the default one, which is shorter than a day while history is. */
export function RangePresets({ drawn, usual }: { drawn?: Span; usual?: Span }) {
  const { zoom, setPreset } = useTimelineView();
  const short = usual && !presetOf(usual);
  const all = short ? [{ value: 'all' as const, label: `All ${formatDuration(usual.to - usual.from)}` }] : [];
  const value = drawn && !zoom ? (presetOf(drawn) ?? (drawn.from === usual?.from ? 'all' : undefined)) : undefined;
  return (
    <Segments<Preset | 'all'>
      label="Range"
      options={[...all, ...RANGES]}
      value={value}
      onChange={(range) => setPreset(range === 'all' ? undefined : range)}
    />
  );
}

export function ViewControls({ children }: { children?: ReactNode }) {
  const { zoom, setZoom, table, setTable } = useTimelineView();
  return (
    <>
      {zoom && (
        <Button size="sm" icon={ZoomOut} onClick={() => setZoom()}>
          Reset zoom
        </Button>
      )}
      {children}
      <Segments
        label="Show as"
        options={FORMS}
        value={table ? 'table' : 'chart'}
        onChange={(form) => setTable(form === 'table')}
      />
    </>
  );
}
