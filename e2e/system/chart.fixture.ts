import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { NODE_API_SERVER } from '@/e2e/lab/bridge';
import { run } from '@/e2e/lab/program';
import { ROOT } from '@/e2e/lab/root';
import { tool } from '@/e2e/lab/tools';

export const CHART = join(ROOT, 'deploy/chart');

/** Values are given by their paths, such as `{ 'auth.mode': 'none' }`. */
const setFlags = (values) =>
  Object.entries(values).map(([path, value]) => `--set-json=${path}=${JSON.stringify(value)}`);

export function template(values = {}, namespace = 'portlight', helmFlags = []) {
  const flags = [...setFlags({ 'agent.apiServer': NODE_API_SERVER, ...values }), ...helmFlags];
  return run(tool('helm'), ['template', 'portlight', CHART, '--include-crds', `--namespace=${namespace}`, ...flags]);
}

export const render = async (...args) => objectsOf(await template(...args));

export function objectsOf(manifest) {
  const objects = parseAllDocuments(manifest).flatMap((document) => document.toJS() ?? []);
  const find = (kind, name?) => objects.find((each) => each.kind === kind && (!name || each.metadata.name === name));
  return { objects, find, agent: find('DaemonSet').spec.template, server: find('Deployment')?.spec.template };
}

export const kubectl = (plane, ...args) =>
  run(tool('kubectl'), [`--kubeconfig=${plane.kubeconfig}`, `--cache-dir=${plane.folder}/cache`, ...args]);

/** As a user would: with no namespace flag, and failing on any warning. */
export async function apply(plane, manifest, ...flags) {
  const file = join(plane.folder, 'manifest.yaml');
  writeFileSync(file, manifest);
  return kubectl(plane, 'apply', '--warnings-as-errors', '-f', file, ...flags).finally(() => rmSync(file));
}

export const OIDC = {
  externalUrl: 'https://portlight.example.com',
  'auth.mode': 'oidc',
  'auth.allowedGroups': ['sre', 'on call: "night"'],
  'auth.oidc.issuer': 'https://127.0.0.1:1/realm',
  'auth.oidc.clientId': 'portlight',
  'auth.oidc.clientSecret.name': 'sign-in',
};

export const CATALOG = { components: [{ name: 'relay', processes: ['relayd'], ports: [9000] }] };

export const EVERYTHING = {
  ...OIDC,
  catalog: CATALOG,
  clusterName: 'prod-1',
  readLogs: ['kube-system'],
  'image.pullSecrets': ['pull'],
  'auth.allowTokens': true,
  'auth.viewerGroups': ['cn=audit,dc=example'],
  'auth.grants': [{ role: 'editor', cluster: 'prod-*', group: 'developers' }],
  'auth.rbacRoles': true,
  'history.databaseUrl.name': 'database',
  'agent.allowNodeCredentials': true,
  'agent.allowTokenRenewal': true,
  'agent.priorityClassName': 'system-node-critical',
  'agent.podLabels': { team: 'sre' },
  'agent.tolerations': [{ key: 'gpu', operator: 'Exists' }],
  'agent.updateStrategy': { type: 'OnDelete' },
  commonLabels: { 'example.com/cost-centre': '42' },
  'server.replicas': 2,
  'server.tolerations': [{ key: 'infra', operator: 'Exists' }],
  'server.extraEnv': [{ name: 'NODE_EXTRA_CA_CERTS', value: '/etc/ca/ca.crt' }],
  'server.extraVolumes': [{ name: 'ca', configMap: { name: 'ca' } }],
  'server.extraVolumeMounts': [{ name: 'ca', mountPath: '/etc/ca' }],
  'ingress.enabled': true,
  'ingress.className': 'nginx',
  'ingress.tlsSecret': 'tls',
  'networkPolicy.enabled': true,
  'networkPolicy.from': [{ namespaceSelector: { matchLabels: { role: 'edge' } } }],
  'networkPolicy.egress': [{ ports: [{ port: 6443 }] }],
};
