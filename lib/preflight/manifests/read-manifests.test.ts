import { expect, test } from 'vitest';
import { readManifests } from './read-manifests';

const CHART = `---
# Source: app/templates/secret.yaml
kind: Secret
stringData: { password: hunter2 }
---
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
spec:
  template:
    spec:
      hostNetwork: true
      containers:
        - name: main
          env: [{ name: KEY, value: hunter2 }]
          ports:
            - { name: http, containerPort: 8400 }
          readinessProbe:
            httpGet: { port: http }
`;

const RELEASE = 'NAME: app\nLAST DEPLOYED: Mon Jan  5 10:00:01 2026\nSTATUS: pending-install\n';
const NOTES = 'NOTES:\nTry: this {\n---\nkind: Pod\n';

const read = (text, encoding = 'utf8') =>
  readManifests([{ name: 'app.yaml', bytes: Buffer.from(text, encoding) }], 'apps');

test('only ports and placement are kept', () => {
  expect(read(CHART)).toEqual([
    {
      kind: 'DaemonSet',
      name: 'agent',
      namespace: 'apps',
      placement: {},
      declaredOnly: true,
      claims: [{ protocol: 'tcp', port: 8400, via: 'container-port' }],
    },
  ]);
});

test.each([
  ['CRLF', () => read(CHART.replaceAll('\n', '\r\n'))],
  ['a byte-order mark', () => read(`\ufeff${CHART}`)],
  ['UTF-16', () => read(`\ufeff${CHART}`, 'utf16le')],
  ['colour codes', () => read(CHART.replaceAll('kind', '\x1b[36mkind\x1b[0m'))],
  ['a quoted port', () => read(CHART.replace('8400', '"8400"'))],
  ['YAML 1.1', () => read(CHART.replace('hostNetwork: true', 'hostNetwork: yes'))],
  ["a registry's Pulled and Digest", () => read(`Pulled: registry.example/app:1\nDigest: sha256:ab\n${CHART}`)],
  ['helm install --dry-run', () => read(`${RELEASE}HOOKS:\nMANIFEST:\n${CHART}\n${NOTES}`)],
  [
    'helm upgrade --dry-run --debug, twice',
    () =>
      read(
        `Release "app" has been upgraded. Happy Helming!\n${RELEASE}COMPUTED VALUES:\nkind: Pod\n\nHOOKS:\nMANIFEST:\n${CHART}${NOTES}`.repeat(
          2,
        ),
      ),
  ],
  [
    'helm install --dry-run -o json',
    () => read(JSON.stringify({ name: 'app', manifest: CHART, hooks: [{ manifest: 'kind: Secret' }] })),
  ],
  ['code fences', () => read(`\`\`\`yaml\n${CHART}\`\`\`\n`)],
  ['a repeated document', () => read(CHART + CHART)],
])('%s changes nothing', (_, variant) => expect(variant()).toEqual(read(CHART)));

test.each([
  [CHART.replace('      containers:', '     containers:'), /^app\.yaml:15:\d+: broken YAML/],
  [
    CHART.replace('8400', '84000'),
    'app.yaml, document 3 (DaemonSet agent): spec.template.spec.containers[0].ports[0].containerPort: expected a port',
  ],
  [CHART.replace('8400', '{{ .Values.port }}'), 'containerPort: expected a port'],
  [CHART.replace('containers:', 'container:'), 'spec.template.spec.containers: expected a list of containers'],
  [CHART + CHART.split('---\n').at(-1), /^app\.yaml:22:1: the key "apiVersion" is repeated, .* joined without "---"/],
  [
    CHART.replace('          ports:', '          env: []\n          ports:'),
    /^app\.yaml:18:11: the key "env" is repeated/,
  ],
  [`${RELEASE}MANIFEST:\n${CHART.replace('      containers:', '     containers:')}`, /^app\.yaml:19:\d+: broken YAML/],
  [CHART.replace('apiVersion: ', 'apiVersion:\u00a0'), 'Line 7 has a non-breaking space'],
  ['Error: chart not found', 'app.yaml, document 1 has no kind'],
  ['# nothing\n', 'There is no manifest in app.yaml'],
])('bad input is refused with its place %#', (text, message) => {
  expect(() => read(text)).toThrow(message);
  expect(() => read(text)).not.toThrow('hunter2');
});

test('every broken file and manifest is named at once', () => {
  const files = {
    'torn.yaml': CHART.replace('      containers:', '     containers:'),
    'sound.yaml': CHART,
    'two.yaml': `${CHART.replace('8400', '84000')}---\nkind: Pod\n`,
  };
  const readAll = () =>
    readManifests(Object.entries(files).map(([name, text]) => ({ name, bytes: Buffer.from(text) })));
  expect(readAll).toThrow(/^torn\.yaml:15:.*\ntwo\.yaml, document 3 .*\ntwo\.yaml, document 4: this Pod has no .*$/);
});

test('reading stops after twenty faults', () => {
  expect(() => read('a: 1\n---\n'.repeat(50))).toThrow(
    /^(app\.yaml, document \d+ has no kind.*\n){20}There are more\.$/,
  );
});
