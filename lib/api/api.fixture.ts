import { catalog, HEALTHY, kubeNode, live, proc, PROXY, socket } from '@/lib/diagnosis/node.fixture';
import { Silences } from '@/lib/fleet/silences';
import { openHistory } from '@/lib/history/open';
import { REFUSAL_STATUS } from '@/lib/model/refusal';
import { snapshotOf } from '@/lib/views/snapshot.fixture';
import { createApi } from './api';

export const nodeName = (index) => `gke-production-europe-west1-general-8f2c41d7-${String(index).padStart(4, '0')}`;

/** Four pools with 30 ports of their own each. Where `isFaulty`, kube-proxy runs twice. */
export function fleetSnapshot(size, isFaulty) {
  const daemons = [0, 1, 2, 3].map((pool) =>
    Array.from({ length: 30 }, (_, port) => socket(12_000 + 100 * pool + port, proc(`daemon-${port}`, 900 + port))),
  );
  const view = (index, name = nodeName(index)) =>
    live([...HEALTHY, ...daemons[index % 4]], {
      name,
      node: kubeNode({ name, uid: name }),
      instances: isFaulty(index) ? [PROXY, proc('kube-proxy', 10_000 + index)] : [PROXY],
    });
  return snapshotOf(Array.from({ length: size }, (_, index) => view(index)));
}

/** The API over a history and one cluster. */
export function apiOver(history, clusterOf) {
  const fleet = {
    history,
    silences: new Silences(history.silences),
    settings: { catalog },
    clusters: () => [clusterOf()],
    cluster: async () => clusterOf(),
    snapshot: (_, at) => clusterOf().snapshot(at),
  };
  const api = createApi(fleet, { auth: 'none' });
  api.onError((error, c) => c.text(error.message, REFUSAL_STATUS[error.code] ?? 400));

  async function text(path, body?, headers = {}) {
    const post = {
      method: 'POST',
      body: JSON.stringify(body),
      headers: { 'content-type': 'application/json', ...headers },
    };
    const response = await api.request(path, body && post);
    if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
    return response.text();
  }
  const json = async (path, body?, headers?) => JSON.parse(await text(path, body, headers));

  /** The items of every page, with `between` called before each page but the first. */
  async function pages(path, field, between = () => {}) {
    const items = [];
    for (let cursor = ''; ; between()) {
      const { next, [field]: page } = await json(path + cursor);
      items.push(...page);
      if (!next) return items;
      cursor = `&cursor=${next}`;
    }
  }

  return { fleet, text, json, pages };
}

/** The API over a history in memory and one cluster, `c`, whose snapshot a test sets with `show`. */
export async function apiOverSnapshot() {
  let snapshot;
  const history = await openHistory({ retentionMs: 3_600_000 });
  const cluster = {
    name: 'c',
    key: 'c',
    summary: () => ({ connection: { state: 'connected' } }),
    snapshot: async () => snapshot,
  };
  // Answers are cached by the identity of `rows`.
  const show = (next) => (snapshot = { ...next, rows: [...next.rows] });
  return { history, cluster, show, ...apiOver(history, () => cluster) };
}
