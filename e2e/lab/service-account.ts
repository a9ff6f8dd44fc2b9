import type { AdminClient } from './admin-client';

export type Rule = { apiGroups: string[]; resources: string[]; verbs: string[]; resourceNames?: string[] };

export type ServiceAccount = {
  token: string;
  /** Replaces its rights, which hold in every namespace. With no rules, it is refused everything. */
  grant(rules: Rule[]): Promise<void>;
};

const RBAC = 'rbac.authorization.k8s.io';

/** `request` is a TokenRequest's spec, for `expirationSeconds` or `boundObjectRef`. */
export async function createToken(api: AdminClient, namespace: string, name: string, request: object = {}) {
  const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`;
  const spec = { expirationSeconds: 86_400, ...request };
  return (await api.request<{ status: { token: string } }>('POST', path, { spec })).status.token;
}

export async function createServiceAccount(
  api: AdminClient,
  namespace: string,
  name: string,
  rules: Rule[],
): Promise<ServiceAccount> {
  const role = { apiVersion: `${RBAC}/v1`, metadata: { name: `lab-${name}` } };
  const grant = async (granted: Rule[]) => void (await api.apply({ ...role, kind: 'ClusterRole', rules: granted }));
  await grant(rules);
  await api.apply({
    ...role,
    kind: 'ClusterRoleBinding',
    roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role.metadata.name },
    subjects: [{ kind: 'ServiceAccount', name, namespace }],
  });
  await api.apply({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace } });
  return { token: await createToken(api, namespace, name), grant };
}
