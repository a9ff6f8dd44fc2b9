import { expect, it } from 'vitest';
import { diagnose, inPod, live, peers, pod, proc, socket } from '@/lib/diagnosis/node.fixture';

const copy = (pid, process = { ppid: 1 }, rest = {}) => ({ ...socket(8400, proc('relay', pid, process)), ...rest });
const among = (...sockets) => [live(sockets), ...peers(3, [copy(70)])];

it.each([
  ['two daemons', among(copy(70), copy(80))],
  [
    'two started from one shell',
    among(copy(70, { ppid: 9 }, { masterPid: 70 }), copy(80, { ppid: 9 }, { masterPid: 80 })),
  ],
  ['two containers', among(copy(70, inPod(pod('a', []))), copy(80, inPod(pod('b', []))))],
])('finds %s on one port', (_, views) => {
  expect(diagnose(views)).toMatchObject([
    {
      kind: 'duplicate-owner',
      node: 'node',
      title: 'relay runs twice',
      summary: expect.stringMatching(/pid 70.*pid 80/),
    },
  ]);
});

it.each([
  ['a master and its worker', among(copy(70), copy(71, { ppid: 70 }))],
  ['workers whose master holds no socket', among(copy(71, { ppid: 70 }), copy(72, { ppid: 70 }))],
  [
    'workers that the agent traced to one master',
    among(copy(71, { ppid: 61 }, { masterPid: 60 }), copy(72, { ppid: 62 }, { masterPid: 60 })),
  ],
  [
    'one container',
    among(copy(70, inPod(pod('a', [])), { masterPid: 70 }), copy(80, inPod(pod('a', [])), { masterPid: 80 })),
  ],
  [
    'two addresses',
    among(copy(70, undefined, { address: '192.0.2.1' }), copy(80, undefined, { address: '192.0.2.2' })),
  ],
  ['processes whose parents are unknown', among(copy(70, {}), copy(80, {}))],
  ['a pool that runs two everywhere', peers(3, [copy(70), copy(80)])],
  ['a node without peers', live([copy(70), copy(80)])],
])('is quiet for %s', (_, views) => expect(diagnose(views)).toEqual([]));
