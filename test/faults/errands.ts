import { seeded } from './random.ts';

export type Args = Record<string, string | number>;
export type Reviewer = 'support' | 'finance';

/** Where each tool reaches the shop. */
export const paths = {
  issue_refund: '/refunds',
  issue_credit: '/refunds',
  match_refund: '/refunds',
  send_email: '/emails',
  start_export: '/exports',
  read_ticket: '/tickets',
  get_customer: '/customers',
  send_reply: '/replies',
};

/** What an agent and its reviewers mean to do. The judges hold the shop's ledger against this. */
export interface Errand {
  /** The idempotency key, and the order's id or the email's subject. */
  name: string;
  kind: keyof typeof kinds | 'follower' | 'step';
  via: 'http' | 'kafka';
  tool: keyof typeof paths;
  args: Args;
  context?: { runId: string };
  votes: { by: Reviewer; decision: 'approve' | 'reject' | 'edit'; args?: Args; remember?: true }[];
  /** Calls of the same agent that end before this one is proposed. */
  first?: Step[];
  /** A call that ends between this one's verdict and its votes. */
  meanwhile?: Step;
  /** The only arguments that may reach the shop, if any may. */
  permitted: Args | null;
}

/** A call that policy allows, within another errand. */
export type Step = Omit<Errand, 'kind' | 'via'>;

const approve = (by: Reviewer) => ({ by, decision: 'approve' as const });
const reject = (by: Reviewer) => ({ by, decision: 'reject' as const });

function refund(orderId: string, amount: number, ...votes: Errand['votes']) {
  const args = { orderId, amount };
  return { tool: 'issue_refund' as const, args, votes, permitted: args };
}

/** How many later calls a remembered approval of a credit covers, and how many then race for it. */
export const coveredMax = 3;
const followerCount = 5;

const credit = (name: string, runId: string, ...votes: Errand['votes']) => ({
  ...refund(name, 5, ...votes),
  tool: 'issue_credit' as const,
  context: { runId },
});
const remembered = (name: string) => credit(name, name, { ...approve('support'), remember: true });

/** The calls that come after a remembered approval. Any that a person is asked about is rejected. */
export function followersOf({ name, via }: Errand): Errand[] {
  return Array.from({ length: followerCount }, (_, index) => `${name}-${index}`).map((own) => ({
    name: own,
    kind: 'follower',
    via,
    ...credit(own, name, reject('support')),
  }));
}

/** How much more of another order may have been refunded than the reviewer of a `match_refund` saw. */
export const driftMax = 10;

/** A refund whose fact, another order, is refunded by `drift` while it waits. */
function overtaken(orderId: string, drift: number) {
  const name = `${orderId}-rival`;
  const args = { orderId, amount: 30, rival: name };
  const meanwhile = { name, ...refund(name, drift) };
  return { tool: 'match_refund' as const, args, votes: [approve('support')], permitted: args, meanwhile };
}

/** A reply, in a run that has first made some calls. The shop gives a customer the address that `to` stands for. */
function reply(runId: string, to: string, vote: Errand['votes'][number], ...tools: Errand['tool'][]) {
  const context = { runId };
  const args = { orderId: runId, to: `${runId}-${to}@example.com` };
  const first = tools.map((tool) => {
    const name = `${runId}-${tool}`;
    return { name, tool, context, args: { orderId: name }, votes: [], permitted: { orderId: name } };
  });
  const permitted = vote.decision === 'approve' ? args : null;
  return { tool: 'send_reply' as const, args, context, votes: [vote], permitted, first };
}

/** By the rules of examples/refunds.yaml. `n` is from 1 to 20. */
const kinds = {
  allowed: (name: string, n: number) => refund(name, n),
  approved: (name: string, n: number) => refund(name, 100 + n, approve('support')),
  'two-person': (name: string, n: number) => refund(name, 400 + n, approve('support'), approve('finance')),
  edited(name: string, n: number) {
    const args = { orderId: name, amount: 50 + n };
    return { ...refund(name, 300 + n, { by: 'support', decision: 'edit', args }), permitted: args };
  },
  rejected: (name: string, n: number) => ({ ...refund(name, 200 + n, reject('support')), permitted: null }),
  overruled: (name: string, n: number) => ({
    ...refund(name, 450 + n, approve('support'), reject('finance')),
    permitted: null,
  }),
  forbidden: (name: string, n: number) => ({ ...refund(name, 500 + n), permitted: null }),
  remembered,
  revoked: remembered,
  drifted: (name: string, n: number) => overtaken(name, Math.ceil(n / 2)),
  moved: (name: string, n: number) => overtaken(name, driftMax + Math.ceil(n / 2)),
  // Asks only if a fault has left the address in doubt.
  routine: (name: string) => reply(name, 'get_customer', approve('support'), 'get_customer'),
  exposed: (name: string, n: number) =>
    reply(name, 'get_customer', (n % 4 ? reject : approve)('support'), 'read_ticket', 'get_customer'),
  stranger: (name: string) => reply(name, 'stranger', reject('support'), 'get_customer'),
  job: (name: string, n: number) => ({
    ...refund(name, n, approve('support')),
    tool: 'start_export' as const,
  }),
  'failing-job'(orderId: string, n: number) {
    const args = { orderId, fails: n };
    return { tool: 'start_export' as const, args, votes: [approve('support')], permitted: args };
  },
  email(subject: string, n: number) {
    const args = { to: `customer-${n}@example.com`, subject, body: 'Your refund is on its way.' };
    return { tool: 'send_email' as const, args, votes: [approve('support')], permitted: args };
  },
};

const shares = {
  allowed: 18,
  approved: 9,
  'two-person': 3,
  edited: 6,
  rejected: 3,
  overruled: 3,
  forbidden: 3,
  remembered: 2,
  revoked: 1,
  drifted: 2,
  moved: 2,
  routine: 2,
  exposed: 2,
  stranger: 2,
  job: 6,
  'failing-job': 4,
  email: 15,
};
const mix = Object.entries(shares).flatMap(([kind, share]) =>
  Array<keyof typeof kinds>(share).fill(kind as keyof typeof kinds),
);

export function drawErrand(seed: number, index: number): Errand {
  const draw = seeded(seed, 'errand', index);
  const name = `errand-${index}`;
  const kind = mix[draw(mix.length)];
  return { name, kind, via: draw(4) === 0 ? 'kafka' : 'http', ...kinds[kind](name, 1 + draw(20)) };
}
