import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, describe, expect, it } from 'vitest';
import {
  examplePolicy,
  freePort,
  type TestGate,
  ok,
  type Policy,
  ruleOf,
  unique,
  until,
} from '../../support/index.ts';

function broken(from: string, to: string) {
  const line = examplePolicy.slice(0, examplePolicy.indexOf(from)).split('\n').length;
  return { text: examplePolicy.replace(from, to), line: new RegExp(`(:|line )${line}\\b`) };
}

const faults = [
  ['a misspelt verdict', broken('verdict: allow', 'verdict: alow')],
  ['a misspelt key', broken('when: args.amount > 500', 'wen: args.amount > 500')],
  ['a condition on a field that the schema lacks', broken('args.amount > 500', 'args.total > 500')],
  ['a condition that is not boolean', broken('args.amount > 500', 'args.amount + 500')],
] as const;

export function policy(gate: TestGate): void {
  const { shop } = gate;

  describe('a bad policy', () => {
    it.concurrent.each(faults)('stops a start, with the line, for %s', async (_, { text, line }) => {
      const path = join(gate.dir, `${unique('policy')}.yaml`);
      await writeFile(path, text);
      const port = String(await freePort());
      const command = {
        dev: ['dev', '--dir', join(gate.dir, unique('dev')), '--port', port, '--policy', path],
        serve: ['serve'],
        kafka: ['serve', 'policy'],
      }[gate.way];
      const env = { ...(gate.way !== 'dev' && { SECONDKEY_POLICY: path }), SECONDKEY_PORT: port };
      const { code, stderr } = await gate.cli(command, env);
      expect(code).toBeGreaterThan(0);
      expect(stderr).toMatch(line);
    });

    it('leaves the last good one in force', async () => {
      const { agent } = await gate.team();
      const before = await agent.refund(shop.addOrder(), 5);
      const { text, line } = faults[0][1];
      await gate.writePolicy(text);
      await until('the line is reported', () => line.test(gate.process('policy').log));
      const after = await agent.refund(shop.addOrder(), 5);
      expect(after).toMatchObject({ status: 'executed', policyVersion: before.policyVersion });
      await gate.setPolicy();
    });
  });

  describe('an approved refund that has not run yet', () => {
    afterEach(() => gate.start().then(() => gate.setPolicy()));

    async function approvedAndHeld() {
      const team = await gate.team();
      const orderId = shop.addOrder();
      const action = await team.agent.refund(orderId, 300);
      const resume = await gate.pauseExecution(team.admin);
      expect((await ok(team.support.approve(action))).status).toBe('approved');
      return { ...team, orderId, action, resume };
    }

    it.each([
      [
        'the limit is lowered',
        'blocked',
        'policy_rule',
        (p: Policy) => (ruleOf(p, 'hard-limit').when = 'args.amount > 200'),
      ],
      [
        'a second reviewer is required',
        'superseded',
        'asked_again',
        (p: Policy) => (ruleOf(p, 'review').reviewers = ['support', 'support']),
      ],
    ])('does not run when %s, and both policy versions are in the log', async (_, status, code, change) => {
      const { agent, orderId, action, resume } = await approvedAndHeld();
      const version = await gate.setPolicy(change);
      await resume();
      const ended = await agent.settled(action);
      expect(ended).toMatchObject({ status, code, recheck: { policyVersion: version } });
      expect(shop.callsWith(orderId)).toEqual([]);

      expect(version).not.toBe(action.policyVersion);
      const { body } =
        (await gate.logged(ended)).findLast(({ statement }) => statement.claims.status === status) ?? {};
      for (const each of [action.policyVersion, version]) {
        expect(body).toContain(each);
        await until("the version's text is logged", async () =>
          (await gate.log()).some(
            ({ statement, body }) => statement.subject === each && body?.includes('hard-limit'),
          ),
        );
      }
    });

    it.each([
      ['its voter is disabled', 'support-lead', { disabled: true }, 'approvals_insufficient'],
      ['its voter loses the role', 'support-lead', { roles: [] }, 'approvals_insufficient'],
      ['its agent is disabled', 'support-agent', { disabled: true }, 'agent_disabled'],
    ])('is blocked when %s', async (_, principal, change, code) => {
      const { admin, orderId, action, resume } = await approvedAndHeld();
      await ok(admin.send('PATCH', `/v1/principals/${principal}`, change));
      await resume();
      const ended = await admin.settled(action);
      expect(ended).toMatchObject({ status: 'blocked', code });
      await gate.logged(ended);
      expect(shop.callsWith(orderId)).toEqual([]);
    });
  });
}
