import type { Port } from '@/lib/model/port';

export type ComponentPort = Port & {
  /** Where it binds by default. Without it: every address. */
  scope?: 'loopback' | 'link-local';
  /** Often switched off, so a running component does not imply that it needs this port. */
  optional?: boolean;
  /** The flag or setting that moves it, for remedies. */
  setting?: string;
  /** The flags, variables or config keys that give its port, or its address and port. The first that is set counts. Without it: `setting`. */
  portFrom?: string[];
  /** Those that give only its address. */
  addressFrom?: string[];
  /** It is bound if each of these settings has one of these values, of which '' stands for unset. */
  when?: Record<string, string[]>;
  /** The kernel holds the socket on the component's behalf, as for a VXLAN device. */
  kernel?: boolean;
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
  /** Process names that other programs have too, such as `agent`. They identify it only on one of its ports. */
  commonNames?: string[];
  /** The ends of its image names, without a tag. An entry that has them lists every port that the program binds. */
  images?: string[];
  /** A ConfigMap that it reads through the API rather than from a volume. */
  configMap?: string;
  /** Where its ports are documented or defined. */
  source?: string;
  /** It gives listeners a name and `check` their ports. Findings treat it as any other program. */
  nameOnly?: boolean;
  ports: ComponentPort[];
  probes?: ComponentProbe[];
  /** Whether a node may run only one, counted by process tree or by container. */
  singleton?: 'process' | 'container';
  /** A singleton that some installers run twice on purpose, each copy with a port of its own. */
  mayRunTwice?: boolean;
  /** It provides the pod network, so a node that runs another such component does not miss it. */
  cni?: boolean;
  /** `peers`: expected where half the peers run it. `every-node`: where any peer does, and nothing replaces it. */
  expected?: 'peers' | 'every-node';
  /** Components that run inside this process, as in k3s. */
  embeds?: string[];
  /** Components whose job and ports it may take over. */
  replaces?: string[];
  /** It usually runs beside what it can replace, and counts as a replacement only where it holds one of their ports. */
  replacesOnlyOnPort?: boolean;
};
