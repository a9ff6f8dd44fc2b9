import type { Port } from '@/lib/model/port';

export type ComponentPort = Port & {
  /** Where it binds by default. Without it: every address. */
  scope?: 'loopback' | 'link-local';
  /** Often switched off, so a running component does not imply that it needs this port. */
  optional?: boolean;
  /** The flag or setting that moves it, for remedies. */
  setting?: string;
};

export type ComponentProbe = {
  port: number;
  path: string;
  tls?: boolean;
  /** How the component's own reply looks: one of these texts, or a JSON object with these keys. */
  reply?: { text?: string[]; keys?: string[] };
  /** The reply is read for its content, and says nothing about health. */
  informational?: boolean;
};

export type Component = {
  name: string;
  /** Full names of its executables. */
  processes: string[];
  ports: ComponentPort[];
  probes?: ComponentProbe[];
  /** Whether a node may run only one, counted by process tree or by container. */
  singleton?: 'process' | 'container';
  /** `peers`: expected where half the peers run it. `every-node`: where any peer does, and nothing replaces it. */
  expected?: 'peers' | 'every-node';
  /** Components that run inside this process, as in k3s. */
  embeds?: string[];
  /** Components whose job and ports it may take over. */
  replaces?: string[];
  /** It usually runs beside what it can replace, and counts as a replacement only where it holds one of their ports. */
  replacesOnlyOnPort?: boolean;
};
