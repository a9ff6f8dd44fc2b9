import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** UTF-8, or what a byte-order mark says: PowerShell saves redirected output as UTF-16. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes, 'utf-8');

const CONTROL = /[\0-\x06\x0e-\x19]/g;

/** By a file's start. A log has a run of NUL bytes where the machine lost power, so a few prove nothing. */
export const isBinary = (start: string) => (start.match(CONTROL)?.length ?? 0) > start.length / 50;
