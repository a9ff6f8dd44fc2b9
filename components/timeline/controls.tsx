'use client';
import { ZoomOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Segments } from '@/components/ui/segments';
import { PRESETS, useTimelineView, type Preset } from './view';

const RANGES = (Object.keys(PRESETS) as Preset[]).map((value) => ({ value, label: value }));
const FORMS = [
  { value: 'chart', label: 'Chart' },
  { value: 'table', label: 'Table' },
];

export function RangePresets() {
  const { preset, zoom, setPreset } = useTimelineView();
  return <Segments label="Range" options={RANGES} value={zoom ? undefined : preset} onChange={setPreset} />;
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
