import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { ScenarioName } from './expected';

export const RESOURCES = ['nodes', 'pods', 'services', 'events', 'sockettables'] as const;

export type Moment = {
  /** As the API server lists them. */
  objects: Record<(typeof RESOURCES)[number], unknown[]>;
  /** What `ss -tulpne` printed. */
  ss: string;
};

export type Recording = {
  scenarios: Partial<Record<ScenarioName, Moment>>;
  /** /proc as the agent's container sees it on the healthy node, by paths below it. */
  proc?: { files: Record<string, string>; links: Record<string, string> };
  /** containerd's journal, when it cannot bind localhost. */
  journal?: string;
};

const FILE = join(import.meta.dirname, 'fixtures/recording.json.gz');

export const readRecording = (): Required<Recording> => JSON.parse(gunzipSync(readFileSync(FILE)).toString());

export function writeRecording(recording: Recording) {
  const text = JSON.stringify(recording, (key, value) => (key === 'managedFields' ? undefined : value));
  writeFileSync(FILE, gzipSync(text, { level: 9 }));
}
