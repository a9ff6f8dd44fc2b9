import { describe, expect, test } from 'vitest';
import { lacks } from '@/e2e/lab/needs';
import { version } from '@/package.json';
import { policyOf } from '@/lib/policy/policy.fixture';
import { CATALOG, EVERYTHING, OIDC, render, template } from './chart.fixture';

describe.skipIf(lacks('helm'))('the rendered chart', () => {
  test("gives the agent the host's namespaces and two capabilities, and nothing else of the host", async () => {
    const { spec } = (await render()).agent;
    expect(spec).toMatchObject({ hostNetwork: true, hostPID: true, dnsPolicy: 'Default', enableServiceLinks: false });
    expect(spec.tolerations).toEqual([{ operator: 'Exists' }]);
    expect(spec.nodeSelector).toEqual({ 'kubernetes.io/os': 'linux' });
    expect(spec.volumes).toBeUndefined();
    expect(spec.containers[0].image).toBe(`portlight:${version}`);
    expect(spec.containers[0].securityContext).toMatchObject({
      privileged: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ['ALL'], add: ['SYS_PTRACE', 'DAC_READ_SEARCH'] },
    });
  });

  test('adds what reading forwarding rules takes only when asked', async () => {
    const { spec } = (await render({ 'agent.readForwardingRules': true })).agent;
    expect(spec.containers[0].securityContext.capabilities.add.slice(2)).toEqual(['NET_ADMIN', 'NET_RAW']);
  });

  const [A, B] = ['a', 'b'].map((digit) => `sha256:${digit.repeat(64)}`);
  test.each([
    [{ 'image.repository': 'r/p', 'image.tag': '9' }, ['r/p:9', 'r/p:9']],
    [{ 'image.digest': A, 'agent.image': null }, [`portlight@${A}`, `portlight@${A}`]],
    [{ 'image.digest': A, 'image.tag': '9', 'agent.image.repository': 'r/a' }, ['r/a:9', `portlight@${A}`]],
    [{ 'agent.image': { repository: 'r/a', digest: B } }, [`r/a@${B}`, `portlight:${version}`]],
  ])("gives the agent the server's image unless it is given its own: %j", async (values, images) => {
    const { agent, server } = await render(values);
    expect([agent, server].map(({ spec }) => spec.containers[0].image)).toEqual(images);
  });

  test('keeps SQLite on a claim that one pod uses at a time', async () => {
    const { find, server } = await render();
    expect(find('Deployment').spec.strategy).toEqual({ type: 'Recreate' });
    expect(server.spec.volumes[0].persistentVolumeClaim.claimName).toBe(find('PersistentVolumeClaim').metadata.name);
    expect(server.spec.containers[0].args).toContain('--auth=token');
    expect(server.spec.enableServiceLinks).toBe(false);
  });

  test('takes secrets by reference, and with a database claims no volume', async () => {
    const { find, server } = await render(EVERYTHING);
    expect(find('PersistentVolumeClaim')).toBeUndefined();
    expect(server.spec.containers[0].env).toEqual([
      ...EVERYTHING['server.extraEnv'],
      { name: 'PORTLIGHT_DATABASE_URL', valueFrom: { secretKeyRef: { name: 'database', key: 'url' } } },
      { name: 'PORTLIGHT_OIDC_CLIENT_SECRET', valueFrom: { secretKeyRef: { name: 'sign-in', key: 'client-secret' } } },
    ]);
  });

  test('gives the receivers as variables, and the right to write Events only when asked', async () => {
    const alertmanagers = ['http://am-0:9093', 'http://am-1:9093'];
    const notify = { slackWebhook: { name: 'chat' }, alertmanagers, after: '2m', nodeEvents: true };
    const [without, { server, find }] = await Promise.all([render(), render({ notify })]);
    expect(server.spec.containers[0].env).toEqual([
      { name: 'PORTLIGHT_SLACK_WEBHOOK', valueFrom: { secretKeyRef: { name: 'chat', key: 'url' } } },
      { name: 'PORTLIGHT_ALERTMANAGER', value: alertmanagers.join() },
      { name: 'PORTLIGHT_NODE_EVENTS', value: 'true' },
      { name: 'PORTLIGHT_NOTIFY_AFTER', value: '2m' },
    ]);
    expect(find('Role', 'portlight-events').metadata.namespace).toBe('default');
    expect(without.find('Role', 'portlight-events')).toBeUndefined();
  });

  test('delivers the policy as text or as values, and restarts nothing when it changes', async () => {
    const text = '\n  # {{ Kept }} as it is\nrules:\n  - { ports: [53/udp], expires: 2100-03-01 }\n';
    const rules = [{ ports: ['53/udp'], expires: '2100-03-01' }];
    const [without, ...charts] = await Promise.all([render(), render({ policy: text }), render({ policy: { rules } })]);
    const files = charts.map(({ find }) => find('ConfigMap', 'portlight-policy').data['policy.yaml']);
    expect(files[0]).toBe(text);
    expect(policyOf(files[1]).file.rules).toEqual([{ ...policyOf(text).file.rules[0], line: 2 }]);
    const { spec, metadata } = charts[0].server;
    expect(spec.containers[0].args).toContain('--policy=/etc/portlight-policy/policy.yaml');
    expect(spec.containers[0].volumeMounts).toContainEqual(
      expect.objectContaining({ name: 'policy', mountPath: '/etc/portlight-policy' }),
    );
    expect(spec.volumes).toContainEqual({ name: 'policy', configMap: { name: 'portlight-policy' } });
    expect(charts[1].server).toEqual(charts[0].server);
    expect(metadata).toEqual(without.server.metadata);
    expect(without.find('ConfigMap', 'portlight-policy')).toBeUndefined();
  });

  test('delivers the catalog to both, and restarts neither when it changes', async () => {
    const [without, withCatalog] = await Promise.all([render(), render({ catalog: CATALOG })]);
    for (const part of ['agent', 'server']) {
      const { spec, metadata } = withCatalog[part];
      expect(spec.containers[0].args).toContain('--catalog=/etc/portlight/catalog.yaml');
      expect(spec.containers[0].volumeMounts).toContainEqual(expect.objectContaining({ mountPath: '/etc/portlight' }));
      expect(spec.volumes).toContainEqual({ name: 'catalog', configMap: { name: 'portlight-catalog' } });
      expect(metadata.annotations).toEqual(without[part].metadata.annotations);
    }
  });

  test('grants logs, token reviews and kubelets only where they are asked for', async () => {
    const plain = JSON.stringify((await render(OIDC)).objects.filter(({ kind }) => kind.includes('Role')));
    expect(plain).not.toMatch(/pods\/log|reviews|system:nodes/);
    const { find } = await render(EVERYTHING);
    expect(find('Role', 'portlight-logs').metadata.namespace).toBe('kube-system');
    expect(JSON.stringify(find('ClusterRole', 'portlight-server'))).toContain('tokenreviews');
  });

  test('points the optional objects at the server', async () => {
    const { find, server } = await render({
      externalUrl: 'https://Ports.example.com:8443/',
      'ingress.enabled': true,
      'networkPolicy.enabled': true,
      serviceMonitor: { enabled: true, labels: { release: 'monitoring' } },
    });
    const service = find('Service');
    expect(server.metadata.labels).toMatchObject(service.spec.selector);
    expect(find('Ingress').spec.rules[0].host).toBe('ports.example.com');
    expect(find('NetworkPolicy').spec).toEqual({
      podSelector: { matchLabels: service.spec.selector },
      policyTypes: ['Ingress'],
    });
    const monitor = find('ServiceMonitor');
    expect(monitor.metadata.labels.release).toBe('monitoring');
    expect(service.metadata.labels).toMatchObject(monitor.spec.selector.matchLabels);
    expect(monitor.spec.endpoints[0].port).toBe(service.spec.ports[0].name);
  });

  test('can leave out the server, or its user ids', async () => {
    const { objects } = await render({ ...EVERYTHING, 'history.databaseUrl.name': '', 'server.enabled': false });
    expect(objects.map(({ kind }) => kind).join()).not.toMatch(/Deployment|Service,|Ingress|Claim|NetworkPolicy/);
    const { server } = await render({ 'server.podSecurityContext': null });
    expect(server.spec.securityContext).toEqual({ runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } });
  });

  test("listens on both address families, whatever the API server's address looks like", async () => {
    const { server } = await render({ 'agent.apiServer': 'https://api.example.com' });
    expect(server.spec.containers[0].args).toContain('--host=::');
  });

  test('names OIDC scopes only where the values do', async () => {
    const scopeFlags = async (values) =>
      (await render({ ...OIDC, ...values })).server.spec.containers[0].args.filter((arg) => /-scope/.test(arg));
    expect(await scopeFlags({})).toEqual([]);
    expect(await scopeFlags({ 'auth.oidc.scopes': ['email', 'roles'] })).toEqual(['--oidc-scope=email,roles']);
  });

  test('hands the server a group whose name has commas as one', async () => {
    const { server } = await render({ ...OIDC, 'auth.allowedGroups': ['cn=sre,dc=example'] });
    expect(server.spec.containers[0].args).toContain(String.raw`--allowed-group=cn=sre\,dc=example`);
  });

  test.each([
    [{ 'agent.apiServer': '' }, /Set agent\.apiServer/],
    [{ 'agent.apiServer': 'http://10.0.0.1:8080' }, /agent.apiServer/],
    [{ 'agent.apiserver': 'https://10.0.0.1' }, /apiserver.* not allowed/],
    [{ 'agent.image.digest': A }, /needs agent\.image\.repository/],
    [{ 'auth.mode': 'basic' }, /auth.mode/],
    [{ 'history.retention': 30 }, /history.retention/],
    [{ externalUrl: 'https://example.com/?portlight' }, /externalUrl/],
    [{ readLogs: true }, /readLogs/],
    [{ 'server.replicas': 2 }, /needs history\.databaseUrl\.name/],
    [{ 'ingress.enabled': true }, /needs externalUrl/],
    [{ 'auth.allowedGroups': ['sre'] }, /applies only to/],
    [{ 'auth.mode': 'proxy' }, /needs auth\.proxy\.trusted/],
    [{ 'auth.mode': 'proxy', 'auth.allowedGroups': ['cn=sre,dc=example'] }, /cannot hold a comma/],
    [{ ...OIDC, 'auth.allowedGroups': [] }, /needs auth\.allowedGroups/],
    [{ ...OIDC, 'auth.oidc.issuer': '' }, /needs auth\.oidc\.issuer/],
    [{ ...OIDC, externalUrl: '' }, /needs externalUrl/],
  ])('refuses %j', async (values, message) => {
    await expect(template(values)).rejects.toMatchObject({ stderr: expect.stringMatching(message) });
  });
});
