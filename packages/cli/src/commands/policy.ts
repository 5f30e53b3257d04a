import type { Command } from 'commander';
import { reporting } from '../options.ts';

export function register(program: Command): void {
  const policy = program.command('policy').description('check, test and backtest a policy');

  reporting(policy, 'check', 'find mistakes in a policy, offline. Exits 0 good, 1 bad, 2 could not check')
    .argument('[file]', 'the policy (default: SECONDKEY_POLICY, or secondkey.yaml)')
    .action(async (file, options) => (await import('../policy/check.ts')).runCheck(file, options));

  reporting(policy, 'test', 'judge a table of calls, offline. Exits 0 passed, 1 failed, 2 could not run')
    .argument('[tests]', 'the table (default: NAME.test.yaml, beside the policy NAME.yaml)')
    .option('--policy <file>', 'the policy (default: NAME.yaml, beside the table NAME.test.yaml)')
    .action(async (tests, options) => (await import('../policy/test.ts')).runTests(tests, options));

  reporting(
    policy,
    'backtest',
    'replay recorded calls through a candidate policy, and report what would change',
  )
    .argument('<file>', 'the candidate policy')
    .option('--log <export>', 'read a file from `audit export`, in place of the live log')
    .action(async (file, options) => (await import('../policy/backtest.ts')).runBacktest(file, options));

  reporting(
    policy,
    'replay',
    "judge a coding agent's past calls, and report what would have asked and why. None is run",
  )
    .argument(
      '<path>',
      'a transcript of Claude Code or Codex, a folder of them, or a file with one {"run", "command"} on each line',
    )
    .option('--policy <file>', 'a policy with a tool named Bash (default: the one for coding agents)')
    .option('--workspace <folder>', 'the workspace of a call that has none of its own', '/testbed')
    .option('--confined', 'judge commands as under `hook install --sandbox`')
    .action(async (file, options) => (await import('../replay/run.ts')).runReplay(file, options));

  reporting(policy, 'history', 'list each time that a version came into force, with its diff').action(
    async (options) => (await import('../policy/history.ts')).runHistory(options),
  );

  reporting(policy, 'suggest', 'print rules for what people always approve. It changes nothing')
    .option('--min <count>', 'how many like calls people must have approved', '5')
    .option('--policy <file>', 'the policy to write them for (default: the one in force)')
    .option('--log <export>', 'read a file from `audit export`, in place of the live log')
    .action(async (options) => (await import('../policy/suggest.ts')).runSuggest(options));

  policy
    .command('team')
    .description("print a team's policy for coding agents, in which owners decide routine work")
    .action(async () => (await import('../policy/print-team.ts')).printTeamPolicy());

  policy
    .command('schema')
    .description("print the policy's JSON Schema, for editors")
    .option('--tests', 'print that of a table of tests')
    .action(async (options) => (await import('../policy/schemas.ts')).printSchema(options));
}
