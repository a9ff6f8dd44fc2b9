import { RIGHT } from '@/lib/catalog/default-ports';
import { evidenceOf, gather } from '@/lib/diagnosis/evidence';
import type { Rule } from '@/lib/diagnosis/rule';
import { distinctPorts, listOf, portsPhrase } from '@/lib/diagnosis/wording';
import type { Ledger } from '@/lib/ledger/ledger';
import { isListener, isPodUse, type Held } from '@/lib/ledger/port-use';
import { inRange, type Port } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';

/** A widened range can cover thousands of NodePorts, on every node. */
const MAX_PORTS = 50;

export const ephemeralOverlap: Rule = ({ ledger, hasConflict }) => {
  const { ephemeralRange: range, reservedPorts = [], unread } = ledger.view;
  if (!range || unread?.some(({ part }) => part.startsWith('reserved'))) return [];
  const isExposed = (port: Port) =>
    inRange(port.port, range) && !reservedPorts.some((reserved) => inRange(port.port, reserved)) && !hasConflict(port);

  const nodePorts = isSeen(ledger.view) ? ledger.services.nodePortsIn(range).filter(isExposed) : [];
  const exposed: Port[] = nodePorts.length
    ? nodePorts
    : ledger.uses.filter(
        (use) => isExposed(use) && (isListener(use) ? isFixed(use, ledger) : isPodUse(use) && isSeen(ledger.view)),
      );
  if (!exposed.length) return [];

  const isUnknown = ledger.view.sight === 'capture' && !ledger.view.reservedPorts && !ledger.view.agentVersion;
  const notReserved = isUnknown ? 'not known to be reserved' : 'not reserved';
  const span = `${range.from}-${range.to}`;
  const ports = distinctPorts(nodePorts.length ? nodePorts.slice(0, MAX_PORTS) : exposed).slice(0, MAX_PORTS);
  const reserved = listOf(reservedPorts.map(({ from, to }) => (from === to ? from : `${from}-${to}`)));
  const setting = reserved || (isUnknown ? 'not in the input' : 'empty');
  const counted = nodePorts.length > MAX_PORTS ? `${nodePorts.length} ports` : portsPhrase(exposed);
  return [
    {
      kind: 'ephemeral-overlap',
      severity: nodePorts.length ? 'warning' : 'info',
      subject: 'ephemeral-range',
      ports,
      title: `${nodePorts.length ? 'NodePorts' : 'Fixed ports'} lie in the ephemeral range`,
      summary: nodePorts.length
        ? `The ephemeral range ${span} covers ${counted}, allocated to Services and ${notReserved}. An outbound connection may be given one as its source port, and then clash with the Service's rules or block its health check.`
        : `The ephemeral range ${span} covers ${counted}, in fixed use and ${notReserved}. While the owner restarts, an outbound connection may take the port from it.`,
      remedy: nodePorts.length
        ? "Add the cluster's NodePort range (30000-32767 by default) to the sysctl net.ipv4.ip_local_reserved_ports, or move net.ipv4.ip_local_port_range clear of it."
        : `Add ${portsPhrase(exposed)} to the sysctl net.ipv4.ip_local_reserved_ports.`,
      command: 'sysctl net.ipv4.ip_local_port_range net.ipv4.ip_local_reserved_ports',
      evidence: gather(
        [
          { type: 'setting', text: `net.ipv4.ip_local_port_range is ${span}` },
          { type: 'setting', text: `net.ipv4.ip_local_reserved_ports is ${setting}` },
        ],
        nodePorts.slice(0, 10).map(evidenceOf),
      ),
    },
  ];
};

/** A listener in the range may have asked for any port. Only the catalog can tell that it asked for this one. */
const isFixed = (listener: Held, ledger: Ledger) =>
  listener.owners.some((owner) => ledger.rightOf(owner, listener) > RIGHT.none);
