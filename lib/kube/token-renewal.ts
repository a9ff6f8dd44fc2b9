import { readFile, rename, writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, messageOf } from '@/lib/model/input-error';
import type { KubeClient } from './client';
import { loadAccess, type KubeSettings } from './config';

/** The API server shortens this to its own limit: 24 hours on EKS, and 48 on GKE. */
const REQUESTED_SECONDS = 30 * 24 * 3600;
/** Far more often than a token expires, so that it has most of its life left when the node or the API server goes down. */
const RENEW_MS = 3600_000;
const RETRY_MS = 60_000;

type Named = { name: string; uid: string };
type Binding = { namespace: string; serviceaccount: Named; node?: Named; pod?: Named };

function bindingOf(token: string): Binding | undefined {
  try {
    return JSON.parse(Buffer.from(token.split('.')[1]!, 'base64url').toString())['kubernetes.io'];
  } catch {
    return undefined;
  }
}

/** Swaps the node-bound token in the file for a new one, and gives its expiry. */
async function renewToken(client: KubeClient, file: string): Promise<string> {
  const binding = bindingOf(await readFile(file, 'utf8'));
  if (!binding?.node || binding.pod) throw new Error(`${file} holds no token that is bound to a Node`);
  const { namespace, serviceaccount, node } = binding;
  const boundObjectRef = { apiVersion: 'v1', kind: 'Node', ...node };
  const { status } = await client.request<{ status: { token: string; expirationTimestamp: string } }>(
    'POST',
    `/api/v1/namespaces/${namespace}/serviceaccounts/${serviceaccount.name}/token`,
    { body: { spec: { expirationSeconds: REQUESTED_SECONDS, boundObjectRef } } },
  );
  // A crash or a full disk must leave the old token whole.
  await writeFile(`${file}.new`, status.token, { mode: 0o600, flush: true });
  await rename(`${file}.new`, file);
  return status.expirationTimestamp;
}

type Log = (level: 'info' | 'warn', message: string, fields: Record<string, unknown>) => void;

async function renewForever(client: KubeClient, file: string, log: Log) {
  let lastError: string | undefined;
  for (;;) {
    let delayMs = RETRY_MS;
    try {
      const expires = await renewToken(client, file);
      log('info', 'renewed the token', { expires });
      lastError = undefined;
      delayMs = Math.max(RETRY_MS, Math.min(RENEW_MS, (Date.parse(expires) - Date.now()) / 4));
    } catch (error) {
      if (messageOf(error) !== lastError) log('warn', 'cannot renew the token', { error: messageOf(error) });
      lastError = messageOf(error);
    }
    await sleep(delayMs, undefined, { ref: false });
  }
}

/** Renews the kubeconfig's `tokenFile` at once, and then for as long as the process runs. */
export function keepRenewingToken(client: KubeClient, settings: KubeSettings, log: Log) {
  const file = loadAccess(settings).user.tokenFile;
  if (!file) throw new InputError('--renew-token needs a kubeconfig whose user has a tokenFile.');
  void renewForever(client, file, log);
}
