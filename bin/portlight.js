#!/usr/bin/env node
if (process.argv[2] === 'agent') {
  // The agent runs on every node, so it has a bundle of its own, and V8 is told to favour memory over speed.
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString('--optimize-for-size --semi-space-growth-factor=1 --max-lazy --no-opt --no-maglev --no-sparkplug');
  await import('../dist/agent/agent-main.js');
} else {
  await import('../dist/main.js');
}
