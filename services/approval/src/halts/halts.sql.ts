import { pause } from '@secondkey/async';
import { matchesPattern } from '@secondkey/authority';
import { changeTool, type Halt, questions } from '@secondkey/protocol';
import { faultLogger, Problem, type Queryable, type ServiceContext } from '@secondkey/runtime';
import { docs } from '../core/reads.sql.ts';
import { accountKey } from '../core/state.rules.ts';
import { type Member, whyNoAgent, whyNoTool } from './halt-scope.rules.ts';

/** Whoever halts is in a hurry. */
const policyWaitMs = 2000;
const lookbackMax = 20_000;

/** Throws unless a halt on this scope would stop something. */
export async function checkScope(
  context: ServiceContext,
  tenant: string,
  { tool, agent }: { tool?: string; agent?: string },
): Promise<void> {
  const why =
    (await agentProblem(context, tenant, agent, tool)) ??
    (tool && (await toolProblem(context, tenant, tool)));
  if (why) throw new Problem(404, 'not_found', why);
}

async function agentProblem(context: ServiceContext, tenant: string, agent?: string, tool = '*') {
  const members = await context.db.query<Member>(
    `SELECT substr(key, length($1::text) + 1) AS id, strpos(doc, '"kind":"agent"') > 0 AS "isAgent"
     FROM approval.accounts WHERE key > $1 AND starts_with(key, $1)`,
    [accountKey(tenant, '')],
  );
  const why = whyNoAgent(agent, tenant, members);
  if (!why || agent || !matchesPattern(tool, changeTool)) return why;
  // Under two admins, a tenant with no agent still has changes of principals to hold.
  return (await toolsCalled(context, tenant)).includes(changeTool) ? undefined : why;
}

async function toolProblem(context: ServiceContext, tenant: string, tool: string) {
  const [called, policy] = await Promise.all([toolsCalled(context, tenant), askPolicy(context, tool)]);
  if (policy) return whyNoTool(tool, { ...policy, names: [...policy.names, ...called] });
  if (tool === '*' || called.some((name) => matchesPattern(tool, name))) return undefined;
  throw new Problem(
    503,
    'unavailable',
    `The policy service does not answer, and no recent call matches ${tool}, so nothing was halted. ` +
      'Check the name, or leave the tool out to halt an agent or the whole tenant.',
  );
}

/** A call that policy has not let through may be of a tool that does not exist. */
async function toolsCalled({ db }: ServiceContext, tenant: string): Promise<string[]> {
  const rows = await db.query<{ tool: string }>(
    `SELECT DISTINCT tool FROM (
       SELECT tool, status FROM approval.actions WHERE tenant = $1 ORDER BY created DESC LIMIT ${lookbackMax}
     ) latest WHERE status NOT IN ('proposed', 'blocked')`,
    [tenant],
  );
  return rows.map(({ tool }) => tool);
}

async function askPolicy(context: ServiceContext, tool: string) {
  const answers = Promise.all([
    context.ask(questions.tools, {}),
    context.ask(questions.tools, { name: tool.replaceAll('*', 'x') }),
  ]).then(
    ([named, example]) => ({ names: named.map(({ name }) => name), isAdmitted: example.length > 0 }),
    faultLogger(context.log, "could not check a halt's tool against the policy"),
  );
  return Promise.race([answers, pause(policyWaitMs, context.closed)]);
}

export const haltReads = (db: Queryable) => ({
  async halts(tenant: string): Promise<Halt[]> {
    const all = await docs<Halt>(db, 'SELECT doc FROM approval.halts');
    return all.filter((halt) => halt.tenant === tenant).sort((a, b) => a.at.localeCompare(b.at));
  },
});
