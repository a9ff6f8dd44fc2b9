import { useSyncExternalStore } from 'react';

export type Zone = 'utc' | 'local';

const KEY = 'portlight.zone';
const listeners = new Set<() => void>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  addEventListener('storage', listener);
  return () => {
    listeners.delete(listener);
    removeEventListener('storage', listener);
  };
}

export function setZone(zone: Zone) {
  localStorage.setItem(KEY, zone);
  listeners.forEach((listener) => listener());
}

/** The viewer's choice, kept in the browser. UTC by default, which is what logs and colleagues use. */
export const useZone = () =>
  useSyncExternalStore<Zone>(
    subscribe,
    () => (localStorage.getItem(KEY) === 'local' ? 'local' : 'utc'),
    () => 'utc',
  );
