import { parsePolicy } from '@secondkey/policy-file';

export const terms = {
  timeoutMs: 2000,
  idempotentMs: 30_000,
  runWithinMs: 45_000,
  expiresInMs: 40_000,
  escalateMs: 10_000,
  large: 150,
  slack: 30,
  creditMax: 120,
  creditWindowMs: 20_000,
  rememberMs: 30_000,
  rememberMax: 3,
  reviewWithinMs: 20_000,
};

const textOf = ({ small, ceiling, path }) => `
version: 1
defaults: { reviewers: [support], expiresIn: ${terms.expiresInMs}ms }
tools:
  refund:
    risk: write
    resource: args.order
    editorMayApprove: args.amount <= original.amount
    runWithin: ${terms.runWithinMs}ms
    facts:
      order: { url: "http://shop.test/orders/{order}" }
    mayChange: facts.order.left >= seen.order.left - ${terms.slack}
    run:
      http: { method: POST, url: "http://shop.test/${path}", timeout: ${terms.timeoutMs}ms, idempotent: ${terms.idempotentMs}ms }
    rules:
      - { id: small, when: args.amount <= ${small}, verdict: allow, reason: small }
      - { id: overdrawn, when: args.amount > facts.order.left, verdict: block, reason: more than is left }
      - { id: ceiling, when: args.amount > ${ceiling}, verdict: block, reason: too much }
      - id: large
        when: args.amount > ${terms.large}
        verdict: ask
        reason: large
        reviewers: [support, finance]
        escalate: { after: ${terms.escalateMs}ms, to: manager }
  credit:
    risk: draft
    runWithin: ${terms.runWithinMs}ms
    run:
      http: { method: POST, url: "http://shop.test/credits", timeout: ${terms.timeoutMs}ms }
    rules:
      - id: budget
        over: { sum: args.amount, by: agent.id, max: ${terms.creditMax}, window: ${terms.creditWindowMs}ms }
        verdict: ask
        reason: over budget
        reviewers: [finance]
  payout:
    risk: write
    runWithin: ${terms.runWithinMs}ms
    run:
      http: { method: POST, url: "http://shop.test/credits", timeout: ${terms.timeoutMs}ms }
    rules:
      - id: pair
        verdict: ask
        reason: money leaves
        reviewers: [support, finance]
        stepUp: passkey
        emergency: { roles: [oncall], reviewWithin: ${terms.reviewWithinMs}ms }
      - { id: large, when: args.amount > ${terms.large}, verdict: ask, reason: large, reviewers: [manager] }
  coupon:
    risk: write
    runWithin: ${terms.runWithinMs}ms
    run:
      http: { method: POST, url: "http://shop.test/credits", timeout: ${terms.timeoutMs}ms }
    rules:
      - id: coupons
        verdict: ask
        reason: a coupon, under a ceiling of ${ceiling}
        remember: { for: ${terms.rememberMs}ms, by: context.runId, max: ${terms.rememberMax} }
      - id: brands
        when: has(args.brands)
        verdict: ask
        reason: for a brand, under a ceiling of ${ceiling}
        remember: { for: ${terms.rememberMs}ms, by: context.runId, each: args.brands, max: ${terms.rememberMax} }
  ticket:
    risk: draft
    runWithin: ${terms.runWithinMs}ms
    run:
      http: { method: POST, url: "http://shop.test/tickets", timeout: ${terms.timeoutMs}ms }
    marks: { untrusted: "true" }
  lookup:
    risk: draft
    runWithin: ${terms.runWithinMs}ms
    run:
      http: { method: POST, url: "http://shop.test/customers", timeout: ${terms.timeoutMs}ms }
    marks: { private: "true", address: result.email }
  mail:
    risk: draft
    runWithin: ${terms.runWithinMs}ms
    run:
      http: { method: POST, url: "http://shop.test/mails", timeout: ${terms.timeoutMs}ms }
    rules:
      - { id: exposed, after: [untrusted, private], verdict: ask, reason: exposed, reviewers: [support] }
      - { id: stranger, without: { address: args.to }, verdict: ask, reason: a stranger, reviewers: [finance] }
`;

/** The versions that the file moves between: the usual one, a stricter one, and one with another tool. */
export const editions = [
  { small: 60, ceiling: 300, path: 'refunds' },
  { small: 20, ceiling: 120, path: 'refunds' },
  { small: 60, ceiling: 300, path: 'v2/refunds' },
].map((settings) => ({ ...settings, policy: parsePolicy(textOf(settings), 'policy.yaml') }));

export const editionOf = (version) => editions.find(({ policy }) => policy.version === version);
