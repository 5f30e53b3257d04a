// Apart from the index, so that only the services that read a policy load its parser.
import { isDeepStrictEqual } from 'node:util';
import { persist } from '@secondkey/async';
import { readConfig } from '@secondkey/config';
import { atOnce, FileError, inTurns, type Steps } from '@secondkey/config/files';
import {
  checkEndpoint,
  lostCounts,
  parsePolicyInSteps,
  type Policy,
  type PolicySource,
  readPolicySource,
} from '@secondkey/policy-file';
import { z } from 'zod';
import { faultLogger } from './log.ts';
import { counterIn, readOnScrape } from './readings.ts';
import type { ServiceContext } from './service.ts';

const Config = z.object({ SECONDKEY_POLICY: z.string() });

// Reading by path sees renames, swapped links and network mounts, which change events miss.
const pollMs = 250;
/** A text is taken only once this many reads in a row have found it, in case it is still being written. */
const readsToSettle = 3;
/** Room for the rest of a record: its statement, its headers and the event around its data. */
const envelopeBytes = 4096;

type Needs = 'facts' | 'run';

/**
 * Loads SECONDKEY_POLICY and follows its changes, keeping the last good version. Only the variables that
 * `needs` uses are read.
 */
export function watchPolicy(
  context: ServiceContext,
  needs: Needs,
  beforeUse?: (policy: Policy) => Promise<void>,
) {
  const { env, log, stopping } = context;
  const file = readConfig(Config, env).SECONDKEY_POLICY;
  const first = atOnce(prepare(readPolicySource(file), file, needs, context));
  const onFault = faultLogger(log, 'cannot yet use the policy; trying again');
  let current = beforeUse ? undefined : first;

  // The executor reads the same file, and need not say it again.
  const onChange = needs === 'facts' ? lossReporter(context) : undefined;

  let refused = false;
  readOnScrape(context.metrics, {
    name: 'secondkey_policy_reload_failed',
    help: '1 while the policy file is refused, and the last good one is in force',
    labelNames: ['service'],
    read: () => [{ labels: { service: needs === 'facts' ? 'policy' : 'executor' }, value: Number(refused) }],
  });

  async function adopt(policy: Policy): Promise<Policy> {
    if (beforeUse) await persist(() => beforeUse(policy), stopping, onFault);
    if (current) onChange?.(current, policy);
    current = policy;
    log.info({ version: policy.version }, 'policy in force');
    return policy;
  }

  let latest = new Promise<Policy>((resolve) =>
    context.warmUp('put the policy in force', async () => resolve(await adopt(first))),
  );

  const changed = settledChanges(file, { text: first.text, lock: first.lock });
  context.every('reload the policy', pollMs, async () => {
    if (!current) return;
    try {
      const source = changed();
      if (source) refused = false;
      if (!source || (source.text === current.text && source.lock === current.lock)) return;
      // A large file takes seconds, in which calls go on by the version before.
      latest = adopt(await inTurns(prepare(source, file, needs, context)));
      await latest;
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      refused = true;
      log.error(
        { file, line: error.line, version: current.version },
        `kept the last good policy: ${error.message}`,
      );
    }
  });

  return {
    /** The version in force. Throws until `beforeUse` has finished with the first. */
    current(): Policy {
      if (!current) throw new Error('no policy is in force yet');
      return current;
    },
    /** Waits for a version that `beforeUse` is working on, so that nothing is judged by one that is replaced. */
    latest: () => latest,
  };
}

function lossReporter({ log, metrics }: ServiceContext): (earlier: Policy, later: Policy) => void {
  const losses = counterIn(metrics, {
    name: 'secondkey_policy_counts_lost_total',
    help: 'Counts of over and firstSeen rules that a reloaded policy has lost, wholly or in part',
  });
  return (earlier, later) => {
    for (const { rule, cause, message } of lostCounts(earlier, later)) {
      losses.inc();
      log.warn(
        { version: later.version, rule, cause },
        `the new policy loses the count of ${rule}. ${message}`,
      );
    }
  };
}

function* prepare(
  { text, lock }: PolicySource,
  file: string,
  needs: Needs,
  { env, recordBytesMax }: ServiceContext,
): Steps<Policy> {
  // The policy service publishes each version before it uses it.
  if (Buffer.byteLength(JSON.stringify({ text, lock })) + envelopeBytes > recordBytesMax) {
    const problem = `with its lock file it is over the ${recordBytesMax} bytes that a Kafka record may take`;
    throw new FileError(file, null, `${problem}. Lock fewer tools, or see SECONDKEY_KAFKA_RECORD_BYTES_MAX`);
  }
  const policy = yield* parsePolicyInSteps(text, file, lock);
  for (const endpoint of policy.endpoints[needs]) yield checkEndpoint(endpoint, env);
  if (needs === 'run') for (const server of policy.servers.values()) server.locate(env);
  for (const database of policy.databasesUsed[needs]) {
    database.url('read', env);
    if (needs === 'run' && database.written.write) database.url('write', env);
  }
  return policy;
}

/** Each call reads the file. A new text is returned, or a new failure thrown, once: when it has settled. */
function settledChanges(file: string, initial: PolicySource): () => PolicySource | undefined {
  let previous: PolicySource | string = initial;
  let reads = readsToSettle;
  const settles = (seen: typeof previous) => {
    reads = isDeepStrictEqual(seen, previous) ? reads + 1 : 1;
    previous = seen;
    return reads === readsToSettle;
  };
  return () => {
    try {
      const source = readPolicySource(file);
      return settles(source) ? source : undefined;
    } catch (error) {
      if (settles((error as Error).message)) throw error;
      return undefined;
    }
  };
}
