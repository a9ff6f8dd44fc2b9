import { errorEvidence, gather } from '@/lib/diagnosis/evidence';
import { cannotBindLocalhost } from '@/lib/diagnosis/localhost';
import type { Rule } from '@/lib/diagnosis/rule';
import { distinctPorts, listOf } from '@/lib/diagnosis/wording';
import { isLoopback4 } from '@/lib/model/address';

export const localhostUnbindable: Rule = ({ ledger, ...input }) => {
  if (!cannotBindLocalhost(ledger.view)) return [];
  const { localhost = [], addresses = [] } = ledger.view;
  const failedBinds = input.failedBinds.filter(
    ({ error }) =>
      error.cause === 'address-unavailable' && (error.address === 'localhost' || localhost.includes(error.address)),
  );
  const resolved = listOf(localhost.toSorted());
  return [
    {
      kind: 'localhost-unbindable',
      severity: 'warning',
      subject: 'localhost',
      ports: distinctPorts(failedBinds.filter(({ port }) => port > 0)),
      title: 'localhost resolves to an address that the node lacks',
      summary: `localhost resolves to ${resolved}, which this node does not have. A program that listens on localhost, as kubelet does, fails with "cannot assign requested address".`,
      remedy: addresses.some(isLoopback4)
        ? `Put "127.0.0.1 localhost" in the node's /etc/hosts${localhost.includes('::1') ? ', or turn IPv6 back on for the loopback interface (net.ipv6.conf.lo.disable_ipv6=0)' : ` in place of ${resolved}`}.`
        : `Bring the loopback interface up (ip link set lo up), and check that /etc/hosts has "127.0.0.1 localhost".`,
      command: 'grep -w localhost /etc/hosts; ip -brief address',
      evidence: gather(
        [
          { type: 'setting', text: `/etc/hosts gives ${resolved} for localhost` },
          { type: 'setting', text: `The node has ${listOf(addresses.toSorted())}` },
        ],
        failedBinds.map(errorEvidence),
      ),
      explains: failedBinds,
    },
  ];
};
