import { expect, it } from 'vitest';
import { catalog, HEALTHY, KUBELET, KUBELET_SOCKETS, kubeNode, live, peers, proc, PROXY, socket } from './node.fixture';
import { PeerTally } from './peers';
import { poolOf } from './pool';

const labelled = (labels, rest) => live(HEALTHY, { node: kubeNode({ labels, ...rest }) });

it('pools by the chosen label, then a provider label, then role and system', () => {
  const view = labelled({ team: 'search', 'eks.amazonaws.com/nodegroup': 'large' });
  expect([poolOf(view, 'team'), poolOf(view, 'constructor'), poolOf(view)]).toEqual(['search', 'large', 'large']);
  expect(poolOf(labelled({ 'node-role.kubernetes.io/master': '', 'node-role.kubernetes.io/control-plane': '' }))).toBe(
    'control-plane/linux',
  );
  expect(poolOf(labelled({}, { platform: 'windows' }))).toBe('worker/windows');
  expect(poolOf(live([socket(6443, proc('kube-apiserver', 3))]))).toBe('control-plane/linux');
});

it('keeps its signature as ordinary and broken nodes come and go', () => {
  const tally = new PeerTally(catalog);
  for (const view of peers(5, HEALTHY)) tally.add(view);
  const { signature } = tally.peers();
  const random = [socket('127.0.0.1:40001', KUBELET), socket(31555, PROXY), socket(9100, proc('node_exporter', 8))];
  for (const view of [live([...HEALTHY, ...random]), live(KUBELET_SOCKETS), live([], { sight: 'stale' })]) {
    tally.add(view);
    expect(tally.peers().signature).toBe(signature);
    tally.remove(view);
    expect(tally.peers().signature).toBe(signature);
  }
});

it('changes its signature when an expectation appears, and forgets it with the node', () => {
  const tally = new PeerTally(catalog);
  for (const view of peers(5, KUBELET_SOCKETS)) tally.add(view);
  const before = tally.peers();
  const view = live(HEALTHY);
  tally.add(view);
  expect(tally.peers().signature).not.toBe(before.signature);
  tally.remove(view);
  expect(tally.peers()).toEqual(before);
});
