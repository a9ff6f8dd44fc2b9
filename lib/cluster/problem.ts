import type { KubeError } from '@/lib/kube/client';
import type { ConnectionProblem } from '@/lib/model/cluster';

/** What was asked of the API server. */
export type Attempt = { verb: string; name: string; group?: string; namespace?: string; agentsNamespace?: string };

type Explanation = Omit<ConnectionProblem, 'resource'>;

const NETWORK_CAUSES: [code: RegExp, what: string, fix: string][] = [
  [/^ECONNREFUSED$/, 'refuses connections', 'Check that it is running, and that this is its address.'],
  [/^ETIMEDOUT$/, 'does not answer', 'Check its load, and any VPN, proxy or firewall on the way.'],
  [/^(ENOTFOUND|EAI_AGAIN)$/, 'has a name that does not resolve', 'Check DNS, the VPN and the address.'],
  [/^E(HOST|NET)UNREACH$/, 'cannot be reached: there is no route to it', 'Check the network and the VPN.'],
  [/^(ECONNRESET|EPIPE)$/, 'drops connections', 'Check that it is running, and any proxy or load balancer before it.'],
];
const CLIENT_CERTIFICATE_REFUSED = /ALERT_(BAD_CERTIFICATE|CERTIFICATE_|UNKNOWN_CA)/;
const TLS_FAILURE = /CERT|TLS|SSL|^UNABLE_TO_|^EPROTO$/;

const unstopped = (message: string) => message.trim().replace(/\.$/, '');

function withoutAnswer({ code = '', message }: KubeError, server: string): Explanation {
  const detail = unstopped(message);
  if (code === 'CREDENTIALS') {
    return {
      cause: 'credentials',
      message: `${detail}. Sign in again, or mend the kubeconfig's user or its credential plugin, until kubectl works with it.`,
    };
  }
  if (CLIENT_CERTIFICATE_REFUSED.test(code)) {
    return {
      cause: 'credentials',
      message: `The API server at ${server} refuses the client certificate, which may have expired. Renew it in the kubeconfig.`,
    };
  }
  if (TLS_FAILURE.test(code)) {
    return {
      cause: 'unreachable',
      message: `TLS to the API server at ${server} failed: ${detail}. Check the kubeconfig's certificate authority and server name, and this machine's clock.`,
    };
  }
  const [, what = `cannot be read: ${detail}`, fix = 'Check the address, and any proxy on the way.'] =
    NETWORK_CAUSES.find(([pattern]) => pattern.test(code)) ?? [];
  return { cause: 'unreachable', message: `The API server at ${server} ${what}. ${fix}` };
}

function forbidden({ message }: KubeError, { verb, name, group, namespace }: Attempt): Explanation {
  const user = /User ("[^"]+")/.exec(message)?.[1] ?? "Portlight's user";
  const resource = group ? `${name}.${group}` : name;
  const verbs = verb === 'get' ? 'get' : 'list and watch';
  const [scope, role] = namespace ? [`in the namespace ${namespace}`, 'Role'] : ['across the cluster', 'ClusterRole'];
  return {
    cause: 'forbidden',
    message: `Missing permission: ${user} may not ${verb} ${resource} ${scope}. Bind it to a ${role} that allows ${verbs}.`,
  };
}

function explain(error: KubeError, server: string, attempt?: Attempt): Explanation {
  const { status } = error;
  if (status === undefined) return withoutAnswer(error, server);
  if (status === 401) {
    return {
      cause: 'credentials',
      message: `The API server at ${server} rejects the credentials: they have expired or were revoked. Sign in again or renew the token; Portlight rereads the kubeconfig by itself.`,
    };
  }
  if (status === 403 && attempt) return forbidden(error, attempt);
  if (status === 404 && attempt?.agentsNamespace) {
    return {
      cause: 'missing-crd',
      message: `The SocketTable CRD is not installed, so no agent reports sockets. Install the agent, as docs/install.md describes: helm install portlight deploy/chart -n ${attempt.agentsNamespace} --create-namespace --set image.repository=IMAGE`,
    };
  }
  if (status === 429) {
    return {
      cause: 'throttled',
      message: `The API server is throttling requests (429). Portlight retries as slowly as it is asked to; if this lasts, check the server's load and Portlight's FlowSchema.`,
    };
  }
  return {
    cause: 'error',
    message: `The API server at ${server} answered ${status}: ${unstopped(error.message)}. Check its health with kubectl get --raw '/readyz?verbose'.`,
  };
}

/** Names the cause of a failed request and what to do about it. Without an attempt, the whole connection is affected. */
export function problemOf(error: KubeError, server: string, attempt?: Attempt): ConnectionProblem {
  const { cause, message } = explain(error, server, attempt);
  if (!attempt) return { cause, message };
  const namesResource = cause === 'forbidden' || cause === 'missing-crd';
  return {
    cause,
    resource: attempt.name,
    message: namesResource ? message : `Cannot ${attempt.verb} ${attempt.name}. ${message}`,
  };
}
