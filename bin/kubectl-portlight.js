#!/usr/bin/env node
// kubectl runs this for `kubectl portlight`.
await import('../dist/main.js');
