import type { Component, ComponentPort } from '@/lib/catalog/component';

type Traits = Partial<ComponentPort>;

export const tcp = (port: number, ...traits: Traits[]): ComponentPort =>
  Object.assign({ protocol: 'tcp', port } as const, ...traits);
export const udp = (port: number, ...traits: Traits[]): ComponentPort => ({ ...tcp(port, ...traits), protocol: 'udp' });

export const loopback: Traits = { scope: 'loopback' };
export const linkLocal: Traits = { scope: 'link-local' };
export const optional: Traits = { optional: true };
export const kernel: Traits = { optional: true, kernel: true };
export const setBy = (setting: string, ...others: string[]): Traits =>
  others.length ? { setting, portFrom: [setting, ...others] } : { setting };
export const addressFrom = (...settings: string[]): Traits => ({ addressFrom: settings });
export const when = (conditions: ComponentPort['when']): Traits => ({ optional: true, when: conditions });
/** Optional, but bound unless a setting turns it off. */
export const byDefault = when({});

export const ON = ['true'];
export const ON_OR_UNSET = ['', 'true'];
export const OK = { text: ['ok'] };

/** `owner/repository/path/of/file` on GitHub. */
export const github = (file: string) => `https://github.com/${file.replace(/^[^/]+\/[^/]+/, '$&/blob/HEAD')}`;

/** An entry that raises no finding of its own. Its ports are all optional, and those written as required count in `check`. */
export const nameOnly = (
  name: string,
  source: string,
  ports: ComponentPort[],
  rest?: Partial<Component>,
): Component => ({
  name,
  source,
  processes: [name],
  nameOnly: true,
  ports: ports.map((port) => (port.optional ? port : { ...port, ...byDefault })),
  ...rest,
});
