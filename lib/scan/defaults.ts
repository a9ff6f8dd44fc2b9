export const SCAN_DEFAULTS = { image: 'busybox:1.37', concurrency: 20, timeoutMs: 60_000 };
