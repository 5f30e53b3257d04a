import { kinds, questions, rolesAt } from '@secondkey/protocol';
import type { Service } from '@secondkey/runtime';
import { sweep } from './actions/close.rules.ts';
import { takeReceipt } from './actions/outcome.rules.ts';
import { receiveProposals } from './actions/proposals.ts';
import { takeVerdict } from './reviews/seal.rules.ts';
import { noteSkew } from './claims/claim.rules.ts';
import { migrations } from './core/migrations.ts';
import { Refused } from './core/refusal.rules.ts';
import { accountKey } from './core/state.rules.ts';
import { forgetLapsed, heldRefusals } from './core/keyed.sql.ts';
import { isFallingDue, markOverdue } from './emergencies/emergency.rules.ts';
import { createParts, type Parts } from './parts.ts';
import { appointAdmins, readAdmins } from './people/admins.ts';
import { makeChange } from './people/changing.ts';
import { noSuchPrincipal } from './people/principals.rules.ts';
import { createRejudging } from './policies/rejudging.ts';
import { forgetOldFates } from './requests/fates.sql.ts';
import { rowsForVerdict, takePolicy } from './remembered/remembering.ts';
import { recordHeld } from './reviews/refused-votes.rules.ts';
import { voteOf } from './reviews/voting.ts';
import { serveApi } from './routes.ts';

const sweepEveryMs = 500;

export const approval: Service = {
  name: 'approval',
  migrations,

  async start(context) {
    const admins = readAdmins(context.env);
    const parts = await createParts(context);
    const { commit, reads } = parts;

    await appointAdmins(parts, admins);

    await serveApi(parts);
    receiveProposals(parts);
    context.receive('verdicts', kinds.verdict, async ({ statement: { subject, tenant }, data, record }) =>
      commit(takeVerdict(subject, data, record.statement, await rowsForVerdict(reads, tenant ?? '', data))),
    );
    context.receive('verdicts', kinds.policy, ({ statement }) => takePolicy(reads, commit, statement));
    context.receive('executions', kinds.receipt, async ({ statement: { subject, id }, data, record }) =>
      commit(takeReceipt(subject, id, data, record.body.length, await parts.resultMarks(subject, data))),
    );
    context.answer(questions.claim, (claim) => parts.claims.answer('executor', claim));
    context.answer(questions.hasEnded, async ({ id }) => (await reads.action(id))?.action.final ?? true);
    context.answer(questions.reportSkew, ({ id }) => commit(noteSkew(id, 'executor')));
    context.answer(questions.relayForks, () => context.ask(questions.forks, {}));
    context.answer(questions.chatVote, async ({ tenant, person, id, ...ballot }) => {
      const principal = (await reads.account(accountKey(tenant, person)))?.principal;
      const result = principal ? await commit(await voteOf(parts, principal, id, ballot)) : noSuchPrincipal;
      return result instanceof Refused
        ? { code: result.code, message: result.message }
        : { action: result.action };
    });
    context.every('forget what has lapsed', 600_000, () =>
      forgetLapsed(context.db, 'allowances', 'rejections', 'memories'),
    );
    // There is a row for each run of a month, so this reads much more.
    context.every('forget old marks', 3_600_000, () => forgetLapsed(context.db, 'marks'));
    context.every('forget the fates of old requests', 3_600_000, () => forgetOldFates(context.db));
    context.every('record counts of refused votes', 2000, async () => {
      await Promise.all((await heldRefusals(context.db)).map((key) => commit(recordHeld(key))));
    });
    context.every('end overdue actions', sweepEveryMs, () => sweepOverdue(parts));
    context.every('judge pending calls by the policy in force', sweepEveryMs, createRejudging(parts));
    context.every('follow up on people', 2000, () => followUp(parts));
  },
};

async function sweepOverdue({ context, commit, reads }: Parts): Promise<void> {
  while (!context.stopping.aborted) {
    const overdue = await reads.overdue(Date.now());
    if (overdue.length === 0) return;
    await Promise.all(overdue.map(({ id, bytes }) => commit(sweep(id, bytes))));
  }
}

/** What falls due with no request to bring it about. */
async function followUp(parts: Parts): Promise<void> {
  const { commit, reads } = parts;
  const now = Date.now();
  const ended = (await reads.covering()).filter((each) => rolesAt(each, now).length < each.roles.length);
  // A commit ends the cover of every account that it loads.
  if (ended.length > 0)
    await commit({ accounts: ended.map(({ tenant, id }) => accountKey(tenant, id)), run() {} });
  for (const emergency of await reads.emergencies())
    if (isFallingDue(emergency, now)) await commit(markOverdue(accountKey(emergency.tenant, emergency.by)));
  for (const { action } of await reads.approvedChanges()) await makeChange(parts, action);
}

export { catchUp } from './restore/recovery.ts';
export { newToken } from './sign-in/auth.ts';
