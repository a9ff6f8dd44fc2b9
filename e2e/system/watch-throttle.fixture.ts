import { readFileSync } from 'node:fs';
import type { ClientRequest } from 'node:http';
import { request } from 'node:https';
import { NAMESPACE, type ControlPlane } from '@/e2e/lab/control-plane';
import { waitFor } from '@/e2e/lab/wait';

const apiVersion = 'flowcontrol.apiserver.k8s.io/v1';
const OPEN_TO_ALL = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
const ADMITTED_REQUESTS = '/debug/api_priority_and_fairness/dump_requests?includeRequestDetails=1';

/** Makes the API server's own flow control answer a service account with 429, until the returned function is called. */
export async function throttle(plane: ControlPlane, name: string, token: string) {
  const limited = { nominalConcurrencyShares: 0, borrowingLimitPercent: 0, limitResponse: { type: 'Reject' } };
  await plane.api.apply({
    apiVersion,
    kind: 'PriorityLevelConfiguration',
    metadata: { name },
    spec: { type: 'Limited', limited },
  });
  const rule = {
    subjects: [{ kind: 'ServiceAccount', serviceAccount: { name, namespace: NAMESPACE } }],
    resourceRules: [{ verbs: ['*'], apiGroups: ['*'], resources: ['*'], namespaces: ['*'], clusterScope: true }],
  };
  const spec = { priorityLevelConfiguration: { name }, matchingPrecedence: 2, rules: [rule] };
  const schema = await plane.api.apply({ apiVersion, kind: 'FlowSchema', metadata: { name }, spec });

  const options = { ca: readFileSync(plane.certificateFile), headers: { authorization: `Bearer ${token}` } };
  const statusOfList = () =>
    new Promise((resolve, reject) =>
      request(`${plane.server}/api/v1/nodes`, options, (reply) => resolve(reply.resume().statusCode))
        .on('error', reject)
        .end(),
    );
  // Even a level without shares runs one request at a time, so requests whose bodies never end keep it full.
  const holders: ClientRequest[] = [];
  await waitFor('a 429', async () => {
    const holder = request(plane.server + OPEN_TO_ALL, { ...options, method: 'POST' });
    holders.push(holder.on('error', () => {}));
    await new Promise((resolve) => holder.write('{', resolve));
    // The account's own requests can fill the level for a moment too, and then the holder is the one refused.
    const held = (await plane.api.get<string>(ADMITTED_REQUESTS)).includes(OPEN_TO_ALL);
    return held && (await statusOfList()) === 429 && (await statusOfList()) === 429;
  });
  return async () => {
    await plane.api.delete(schema);
    for (const holder of holders) holder.destroy();
  };
}
