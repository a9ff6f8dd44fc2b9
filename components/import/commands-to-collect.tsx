import { CommandBlock } from '@/components/ui/command-block';
import { Section } from '@/components/ui/section';

const COMMANDS = [
  { purpose: 'Who holds each port', where: 'on the node', command: 'sudo ss -tulpne' },
  { purpose: 'What runs without a socket', where: 'on the node', command: 'ps -ef' },
  { purpose: 'What failed to bind', where: 'on the node', command: 'sudo journalctl -u kubelet -n 500 --no-pager' },
  {
    purpose: 'What should hold each port',
    where: 'with kubectl',
    command: 'kubectl get nodes,pods,services,events -A -o json > cluster.json',
  },
];

export function CommandsToCollect() {
  return (
    <Section title="Worth collecting">
      <p className="text-muted">
        Any one of these is enough to start. Add the same from a healthy node, and Portlight compares the two.
      </p>
      <dl className="mt-1 flex flex-col gap-3">
        {COMMANDS.map(({ purpose, where, command }) => (
          <div key={command}>
            <dt className="mb-1 flex justify-between gap-2 font-medium">
              {purpose} <span className="text-xs/5 font-normal text-muted">{where}</span>
            </dt>
            <dd>
              <CommandBlock command={command} />
            </dd>
          </div>
        ))}
      </dl>
      <p className="mt-1 text-muted">
        Also read: <code>netstat</code>, <code>lsof -i</code>, <code>ps aux</code>, <code>kubectl describe node</code>,{' '}
        <code>kubectl get events</code>, <code>kubectl get pods -o wide</code>, <code>talosctl netstat</code>, the
        port-range sysctls, pod logs and syslog. Prompts, prose and code fences can stay in.
      </p>
    </Section>
  );
}
