import { describe, expect, test } from 'vitest';
import { lacks } from '@/e2e/lab/needs';
import { CATALOG, render } from './chart.fixture';

const SCC = 'SecurityContextConstraints';
const onOpenShift = (values = {}) => render(values, 'portlight', ['--api-versions=security.openshift.io/v1']);
const contextOf = (pod) => pod.spec.containers[0].securityContext;

describe.skipIf(lacks('helm'))("the chart's security contexts", () => {
  test('on OpenShift, the agent may use constraints that allow what it asks for, and the server fixes no id', async () => {
    const { find, agent, server } = await onOpenShift({ catalog: CATALOG });
    expect(find(SCC)).toMatchObject({
      allowHostNetwork: true,
      allowHostPID: true,
      allowHostDirVolumePlugin: false,
      allowPrivilegedContainer: false,
      allowPrivilegeEscalation: false,
      allowedCapabilities: contextOf(agent).capabilities.add,
      seccompProfiles: ['runtime/default'],
      volumes: ['configMap', 'projected'],
    });
    expect(find('Role', 'portlight-agent-scc').rules).toMatchObject([
      { resourceNames: [find(SCC).metadata.name], verbs: ['use'] },
    ]);
    expect(find('RoleBinding', 'portlight-agent-scc').subjects).toMatchObject([
      { name: agent.spec.serviceAccountName },
    ]);
    expect(server.spec.securityContext).toEqual({ runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } });
  });

  test('elsewhere, or when told that it is not OpenShift, the server runs as 1000', async () => {
    for (const { find, server } of await Promise.all([render(), onOpenShift({ openshift: false })])) {
      expect(find(SCC)).toBeUndefined();
      expect(server.spec.securityContext).toMatchObject({ runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000 });
    }
  });

  test('values replace or remove single keys, and the constraints follow', async () => {
    const { find, agent, server } = await render({
      openshift: true,
      'agent.securityContext': { privileged: true, readOnlyRootFilesystem: false, appArmorProfile: {} },
      'server.securityContext': { readOnlyRootFilesystem: false },
      'server.podSecurityContext.runAsUser': 1000680000,
    });
    expect(contextOf(agent)).toMatchObject({ runAsUser: 0, privileged: true, allowPrivilegeEscalation: true });
    expect(contextOf(agent)).not.toHaveProperty('appArmorProfile');
    expect(find(SCC)).toMatchObject({ allowPrivilegedContainer: true, readOnlyRootFilesystem: false });
    expect(contextOf(server)).toMatchObject({ readOnlyRootFilesystem: false, capabilities: { drop: ['ALL'] } });
    expect(server.spec.securityContext.runAsUser).toBe(1000680000);
  });
});
