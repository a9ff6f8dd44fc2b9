'use client';
import { ZoomOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { PRESETS, useTimelineView, type Preset } from './view';

type Props<T> = { label: string; options: T[]; value?: T; onChange: (value: T) => void };

function Segments<T extends string>({ label, options, value, onChange }: Props<T>) {
  return (
    <div role="group" aria-label={label} className="flex h-7 rounded-md bg-ink/6 p-0.5">
      {options.map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
          className="rounded px-2 text-xs font-medium text-muted tabular-nums ring-line-strong hover:text-ink aria-pressed:bg-surface aria-pressed:text-ink aria-pressed:ring-1"
        >
          {option}
        </button>
      ))}
    </div>
  );
}

export function RangePresets() {
  const { preset, zoom, setPreset } = useTimelineView();
  const options = Object.keys(PRESETS) as Preset[];
  return <Segments label="Range" options={options} value={zoom ? undefined : preset} onChange={setPreset} />;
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
        options={['Chart', 'Table']}
        value={table ? 'Table' : 'Chart'}
        onChange={(choice) => setTable(choice === 'Table')}
      />
    </>
  );
}
