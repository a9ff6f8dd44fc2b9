import { relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Log, Notification, Result } from 'sarif';
import { plural, someOf } from '@/lib/model/count';
import { groupBy, groupsOf } from '@/lib/model/group-by';
import type { CheckResult, Manifest } from '@/lib/model/preflight';
import { manifestFinder } from '@/lib/preflight/manifests/places';
import { manifestName } from '@/lib/preflight/planned';
import manifest from '@/package.json';
import type { InputFile } from './input-files';

const RULES = {
  'port-conflict': 'The port is taken, so the bind would fail or the pod would stay Pending',
  'shadowed-port': "The port's traffic would go to another user of it",
  'unexpected-listener': 'No rule of the policy allows the port',
};

/** Code scanning matches a relative path against the repository's root. */
function uriOf(file: string): string {
  const parts = relative('.', file).split(sep);
  return parts[0] === '..' ? pathToFileURL(resolve(file)).href : parts.map(encodeURIComponent).join('/');
}

/** In a SARIF message, `[text](target)` is a link and `{0}` an argument. */
const message = (text: string) => ({ text: text.replace(/\](?=\()/g, '] ').replace(/[{}]/g, '$&$&') });

function notificationsOf({ problem, unchecked, uncheckedBecause, omitted, declaredOnly = [] }: CheckResult) {
  const notify = (level: Notification.level, text: string): Notification => ({ level, message: message(text) });
  return [
    problem ? notify('error', problem) : [],
    Array.from(
      groupBy(unchecked, (node) => uncheckedBecause[node]),
      ([reason, nodes]) => notify('warning', `Unchecked: ${someOf(nodes, 40)}: ${reason}.`),
    ),
    omitted ? notify('warning', `${plural(omitted, 'more collision')} left out.`) : [],
    declaredOnly.length ? notify('note', `Only declared ports were checked for ${someOf(declaredOnly, 10)}.`) : [],
  ].flat();
}

/** One result for each group of collisions, at the line that states the port. */
export function toSarif(result: CheckResult, manifests: Manifest[], files: InputFile[], namespace?: string): Log {
  const placeOf = manifestFinder(result.findings.length ? files : [], namespace);
  const byName = new Map(manifests.map((each) => [manifestName(each), each]));
  const results = groupsOf(result.findings, ({ subject, group }) => `${subject} ${group}`).map((findings): Result => {
    const { kind, severity, subject, group, title, summary, remedy, ports, suggestions } = findings[0];
    const { file, line } = placeOf(byName.get(subject)!, ports[0]!.port);
    const nodes = findings.flatMap(({ node }) => node ?? []);
    const where = nodes.length ? `, on ${plural(nodes.length, 'node')}: ${someOf(nodes, 10)}` : '';
    return {
      ruleId: kind,
      level: severity === 'critical' ? 'error' : 'warning',
      message: message(`${title}${where}. ${summary} ${remedy}`),
      locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: { startLine: line } } }],
      partialFingerprints: { 'portlightGroup/v1': group },
      properties: { nodes, ports, suggestions },
    };
  });
  const rules = Object.entries(RULES)
    .filter(([id]) => result.policy || id !== 'unexpected-listener')
    .map(([id, text]) => ({ id, shortDescription: { text } }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Portlight', version: manifest.version, rules } },
        invocations: [{ executionSuccessful: !result.problem, toolExecutionNotifications: notificationsOf(result) }],
        results,
      },
    ],
  };
}
