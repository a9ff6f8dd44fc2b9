import type { ReactNode } from 'react';
import { CELL_STYLES, PROBE_STYLES } from '@/components/status/styles';
import type { CellState, ProbeVerdict } from '@/lib/model/matrix';
import { CellGlyph, ProbeGlyph } from './cell-glyph';

function Entry({ label, meaning, children }: { label: string; meaning: string; children: ReactNode }) {
  return (
    <li title={meaning} className="flex items-center gap-1.5 whitespace-nowrap">
      {children}
      {label}
    </li>
  );
}

const PROBES: ProbeVerdict[] = ['healthy', 'wrong-responder', 'draining'];

export function Legend() {
  return (
    <ul aria-label="Legend" className="flex flex-wrap gap-x-3 gap-y-1.5 text-2xs text-muted">
      {(Object.keys(CELL_STYLES) as CellState[]).map((state) => (
        <Entry key={state} {...CELL_STYLES[state]}>
          <span className={state === 'no-data' ? 'hatched flex size-4 items-center justify-center' : 'flex'}>
            <CellGlyph small state={state} />
          </span>
        </Entry>
      ))}
      <Entry label="Loopback" meaning="Owned, and reachable only from the node itself.">
        <CellGlyph state="owned" loopback />
      </Entry>
      {PROBES.map((verdict) => (
        <Entry key={verdict} {...PROBE_STYLES[verdict]} {...(verdict === 'healthy' && { label: 'Probe passes' })}>
          <ProbeGlyph verdict={verdict} />
        </Entry>
      ))}
      <Entry label="Pending, silenced" meaning="The finding behind it is not open.">
        <span className="size-4 rounded border border-dashed border-faint" />
      </Entry>
    </ul>
  );
}
