#!/bin/sh
# Leaves in node_modules what a built server loads. The image's build runs it; in a checkout it would take `npm ci` to undo.
set -eu

# The optional packages are Next.js's compiler, sharp and Playwright.
npm prune --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund
cd node_modules
find . -type f \( -name '*.map' -o -name '*.d.ts' \) -delete
find better-sqlite3/build better-sqlite3/deps -type f ! -name better_sqlite3.node -delete

# Development and experimental builds of React and Next.js, and what only a bundler or a reader opens.
find react react-dom next/dist/compiled -type f \( -name '*.development.js' -o -name '*.runtime.dev.js' -o -name '*profiling.js' \) -delete
rm -rf next/dist/docs next/dist/esm next/dist/bundle-analyzer
rm -rf next/dist/compiled/*-experimental next/dist/compiled/next-server/*-experimental.*
