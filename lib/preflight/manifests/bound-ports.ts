import { isIP } from 'node:net';
import type { Component, ComponentPort } from '@/lib/catalog/component';
import { defaultAddress, EVERY_ADDRESS, NODE_ADDRESS, type BindAddress } from '@/lib/ledger/bind-address';
import { isWildcard, normalizeAddress } from '@/lib/model/address';
import type { ManifestPort } from '@/lib/model/preflight';
import { UNREADABLE, type Settings } from './settings';

export type Bind = Pick<ManifestPort, 'protocol' | 'port' | 'component' | 'setting' | 'kernel'> & {
  boundTo: BindAddress;
};

/** Undefined for a host name or a placeholder, so that no text of the manifest is taken for an address. */
export function bindAddressOf(host: string): BindAddress | undefined {
  const address = normalizeAddress(host);
  if (address === '' || isWildcard(address)) return EVERY_ADDRESS;
  if (address === 'localhost') return '127.0.0.1';
  return address === NODE_ADDRESS || isIP(address) ? address : undefined;
}

/** Reads `9100`, `:9100`, `[::1]:9100`, `https://10.0.0.1:2379` and `127.0.0.1`. */
function endpointOf(word: string): { port?: number; address?: BindAddress } {
  if (/^\d+$/.test(word)) return { port: Number(word) };
  const [, host, port] = (!isIP(word) && /^(?:\w+:\/\/)?(.*):(\d+)\/?$/.exec(word)) || [];
  return { port: port ? Number(port) : undefined, address: bindAddressOf(host ?? word) };
}

export const wordsOf = (value = '') => value.split(/[\s,]+/).filter(Boolean);

function addressesOf(port: ComponentPort, settings: Settings): BindAddress[] {
  const given = port.addressFrom?.map((name) => wordsOf(settings(name)).flatMap((word) => bindAddressOf(word) ?? []));
  return given?.find(({ length }) => length > 0) ?? [defaultAddress(port)];
}

/** Undefined where a setting that decides it cannot be read. */
function bindsOf(port: ComponentPort, component: string, settings: Settings): Bind[] | undefined {
  const conditions = Object.entries(port.when ?? {}).map(([name, values]) => ({ value: settings(name) ?? '', values }));
  if (conditions.some(({ value }) => value === UNREADABLE)) return undefined;
  const isOn = conditions.every(({ value, values }) =>
    values.some((each) => each.toLowerCase() === value.toLowerCase()),
  );
  const names = port.portFrom ?? (port.setting ? [port.setting] : []);
  const setting = names.find(settings);
  if (!isOn || (port.optional && !port.when && !setting)) return [];

  const endpoints = setting ? wordsOf(settings(setting)).map(endpointOf) : [{ port: port.port }];
  if (endpoints.some((each) => (each.port ?? each.address) === undefined || (each.port ?? 0) > 65535)) return undefined;
  const { protocol, kernel } = port;
  return endpoints.flatMap(({ port: given = port.port, address }) => {
    // 0 turns a listener off or makes its port random, but gives a tunnel its default.
    const number = given || (kernel ? port.port : 0);
    if (!number) return [];
    const bind = { protocol, port: number, component, kernel, setting: setting ?? port.setting };
    return (address ? [address] : addressesOf(port, settings)).map((boundTo) => ({ ...bind, boundTo }));
  });
}

/** What a catalog entry binds with these settings. `whole` is false if some port could not be worked out. */
export function boundPorts({ name, ports }: Component, settings: Settings): { bound: Bind[]; whole: boolean } {
  const binds = ports.map((port) => bindsOf(port, name, settings));
  return { bound: binds.flatMap((each) => each ?? []), whole: !binds.includes(undefined) };
}
