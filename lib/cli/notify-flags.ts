import { Option, type Command } from 'commander';

/** As `listOption`, but a URL may hold commas. Commander would print a value that is refused here, so none is. */
const urlsOption = (flags: string, description: string) =>
  new Option(flags, description).argParser((text, earlier: string[] = []) => [
    ...earlier,
    ...text.trim().split(/\s*[,\n]\s*(?=https?:\/\/)/),
  ]);

/** The flags that `serve` and `notify test` share. */
export const addReceiverOptions = (command: Command) =>
  command
    .optionsGroup('Notifications (give URLs and keys through their variables):')
    .addOption(urlsOption('--webhook <url>', 'POST JSON here when a group opens, grows or ends; repeat for several'))
    .addOption(urlsOption('--slack-webhook <url>', 'a Slack incoming webhook; repeat for several'))
    .option('--pagerduty-key <key>', 'the key of a PagerDuty Events API v2 integration')
    .option('--pagerduty-url <url>', "another region's endpoint", 'https://events.pagerduty.com/v2/enqueue')
    .addOption(urlsOption('--alertmanager <url>', "an Alertmanager's address; repeat for each of its replicas"))
    .option('--node-events', 'write Kubernetes Events on the nodes');
