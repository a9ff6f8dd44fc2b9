import nextVitals from 'eslint-config-next/core-web-vitals';
import nextTypeScript from 'eslint-config-next/typescript';
import { defineConfig, globalIgnores } from 'eslint/config';

/** What each folder of lib/ may import, besides `model`. `cli` may import all of lib/. See docs/architecture.md. */
const LAYERS = {
  model: [],
  config: [],
  catalog: ['config'],
  kube: [],
  auth: ['kube'],
  linux: [],
  agent: ['catalog', 'kube', 'linux'],
  objects: ['catalog'],
  ledger: ['catalog'],
  policy: ['config', 'catalog', 'ledger'],
  diagnosis: ['catalog', 'ledger', 'policy'],
  cluster: ['catalog', 'kube', 'objects'],
  capture: ['catalog', 'linux', 'agent', 'objects'],
  scan: ['catalog', 'kube', 'agent', 'objects', 'cluster', 'capture'],
  bundle: ['catalog', 'objects', 'capture'],
  preflight: ['catalog', 'policy', 'objects', 'ledger', 'diagnosis'],
  history: [],
  views: ['catalog', 'policy', 'ledger', 'diagnosis'],
  workers: ['catalog', 'policy', 'capture', 'bundle', 'ledger', 'diagnosis', 'preflight', 'views', 'history'],
  fleet: ['catalog', 'policy', 'objects', 'ledger', 'diagnosis', 'views', 'history', 'workers'],
  notify: ['kube', 'views', 'history', 'fleet'],
  api: ['catalog', 'policy', 'preflight', 'views', 'history', 'workers', 'fleet', 'auth'],
  server: [
    'catalog',
    'policy',
    'kube',
    'agent',
    'cluster',
    'scan',
    'history',
    'workers',
    'fleet',
    'notify',
    'auth',
    'api',
  ],
};
const TESTS = ['**/*.test.*', '**/*.fixture.*'];

function importsOnly(files, folders, ...more) {
  const patterns = [
    {
      regex: `^@/(?!(${folders.join('|')})/|package\\.json$|docs/)`,
      message: `This folder imports only from ${folders.join(', ')}.`,
    },
    { regex: '(^|/)\\.\\./', message: 'Import from another folder through @/.' },
    ...more,
  ];
  // no-restricted-imports does not see import(). A selector's pattern cannot hold a slash.
  const dynamic = patterns.map(({ regex, message }) => ({
    selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\x2f')}/]`,
    message,
  }));
  return {
    files,
    ignores: TESTS,
    rules: { 'no-restricted-imports': ['error', { patterns }], 'no-restricted-syntax': ['error', ...dynamic] },
  };
}

const noInputOutput = { regex: '^node:(?!crypto$)', message: 'The ledger and diagnosis are pure.' };

export default defineConfig([
  globalIgnores([
    '.next/',
    'dist/',
    'test-results/',
    'playwright-report/',
    'next-env.d.ts',
    'components/api/openapi.d.ts',
  ]),
  ...nextVitals,
  ...nextTypeScript,
  {
    rules: {
      eqeqeq: ['error', 'smart'],
      'react/no-danger': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  // Playwright's fixtures call a function named `use`.
  { files: ['e2e/**'], rules: { 'react-hooks/rules-of-hooks': 'off' } },
  importsOnly(['app/**', 'components/**'], ['components', 'lib/model'], {
    regex: '^next/link$',
    message: 'Take Link from @/components/ui/link, which adds the base path.',
  }),
  importsOnly(['lib/cli/**'], ['lib']),
  ...Object.entries(LAYERS).map(([layer, below]) =>
    importsOnly(
      [`lib/${layer}/**`],
      [...new Set([layer, 'model', ...below])].map((folder) => `lib/${folder}`),
      ...(['ledger', 'diagnosis'].includes(layer) ? [noInputOutput] : []),
    ),
  ),
]);
