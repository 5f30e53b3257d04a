import { Argument, type Command, Option } from 'commander';
import { commaList, repeated, reporting, wholeNumber } from '../options.ts';

const actionsClient = () => import('../client/actions.ts');
const rememberedClient = () => import('../client/remembered.ts');
const emergenciesClient = () => import('../client/emergencies.ts');

const wait = () =>
  new Option('--wait <seconds>', 'wait up to this long for the action to settle').argParser(
    wholeNumber(0, 300),
  );
const comment = () => new Option('--comment <text>', 'words for the agent and the log');

export function register(program: Command): void {
  const actions = program.command('actions').description('read, propose and decide tool calls');
  const report = (usage: string, description: string) => reporting(actions, usage, description);
  const vote = (decision: 'approve' | 'reject' | 'edit', description: string) =>
    report(`${decision} <id>`, description)
      .addOption(comment())
      .option('--hash <hash>', 'vote only if this is the hash of the payload')
      .action(async (id, options) => (await actionsClient()).vote(decision, id, options));

  report('list', 'list actions, newest first')
    .option('--status <statuses>', 'only these, with commas between', commaList)
    .option('--tool <tool>', 'only calls of this tool')
    .option('--from <time>', 'only what was proposed since this date or time')
    .option('--to <time>', 'only what was proposed up to this date or time')
    .option('--decided-by <person>', 'only what this person voted on, cancelled or resolved')
    .option('--run-id <id>', 'only the calls of this run')
    .addOption(
      new Option('--observed <verdict>', 'only what had this verdict observed and not enforced').choices([
        'ask',
        'block',
      ]),
    )
    .option('--search <words>', 'only what has all of these words')
    .option('--mine', 'only what you could help to approve, soonest deadline first')
    .option('--limit <count>', 'how many to list', wholeNumber(1, 200), 50)
    .option('--cursor <cursor>', 'go on from an earlier list')
    .action(async (options) => (await actionsClient()).list(options));

  report('show <id>', 'show an action with its exact arguments')
    .addOption(wait())
    .action(async (id, options) => (await actionsClient()).show(id, options));

  report('list-run <id>', "list every call of an action's run, those that left marks first")
    .option('--limit <count>', 'how many to list', wholeNumber(1, 200), 50)
    .option('--cursor <cursor>', 'go on from an earlier list')
    .action(async (id, options) => (await actionsClient()).listRun(id, options));

  report('propose <tool>', 'propose a call, as an agent')
    .option('--args <json>', 'the arguments, or @FILE', '{}')
    .option('--context <json>', 'what the agent says about the call, or @FILE', '{}')
    .option('--key <key>', 'the idempotency key: the same key gives the same action (default: random)')
    .addOption(wait())
    .action(async (tool, options) => (await actionsClient()).propose(tool, options));

  vote('approve', 'approve an action')
    .option('--remember', 'let it stand for later calls, where policy offers that')
    .option('--emergency', 'stand for the empty seats, where policy allows it; --comment gives the reason')
    .addOption(wait());
  vote('reject', 'reject an action, which ends it');
  vote('edit', 'replace an action with one that has other arguments')
    .option('--set <name=value>', 'change one argument; may be repeated', repeated)
    .addOption(new Option('--args <json>', 'all of the new arguments, or @FILE').conflicts('set'))
    .addOption(wait());

  report('decide', 'approve or reject up to 200 actions, as "list --json" showed them')
    .addArgument(new Argument('<decision>').choices(['approve', 'reject']))
    .argument('<file>', 'that list, or - for standard input')
    .addOption(comment())
    .action(async (decision, file, options) =>
      (await import('../client/decide.ts')).decide(decision, file, options),
    );

  report('cancel <id>', 'cancel an action that has not started to run')
    .addOption(comment())
    .action(async (id, options) => (await actionsClient()).cancel(id, options));

  report('undo <id>', 'ask for a rollback of an action that ran, as a new action').action(
    async (id, options) => (await actionsClient()).undo(id, options),
  );

  report('resolve <id>', 'say whether a call with an unknown outcome took effect')
    .addArgument(new Argument('<outcome>', 'what you found').choices(['executed', 'failed']))
    .addOption(comment())
    .action(async (id, outcome, options) => (await actionsClient()).resolve(id, outcome, options));

  const remembered = program
    .command('remembered')
    .description('list and revoke approvals that stand for later calls');

  reporting(remembered, 'list', 'list those in force, newest first')
    .option('--limit <count>', 'how many to list', wholeNumber(1, 200), 50)
    .option('--cursor <cursor>', 'go on from an earlier list')
    .action(async (options) => (await rememberedClient()).list(options));

  reporting(remembered, 'revoke <id>', 'end one at once').action(async (id, options) =>
    (await rememberedClient()).revoke(id, options),
  );

  const emergencies = program.command('emergencies').description('review emergency approvals');

  reporting(emergencies, 'list', 'list those that await a review')
    .option('--flagged', 'list those that any seat has flagged instead')
    .action(async (options) => (await emergenciesClient()).list(options));

  reporting(emergencies, 'review <id>', "review an action's emergency approval, in a seat that it skipped")
    .addArgument(new Argument('<decision>').choices(['acknowledge', 'flag']))
    .option('--comment <text>', 'words for the log')
    .action(async (id, decision, options) => (await emergenciesClient()).review(id, decision, options));
}
