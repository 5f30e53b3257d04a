import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Secondkey } from '@secondkey/sdk';
import { describe, expect, it } from 'vitest';
import { ok, type TestGate, unique, until } from '../../support/index.ts';

export function remembered(gate: TestGate): void {
  /** A team whose support lead has approved one reminder of a session, and remembered that. */
  async function session() {
    const team = await gate.team();
    const context = { runId: unique('run') };
    const remind = (changes = {}, by = team.agent) =>
      by.propose('send_reminder', { text: unique('text') }, { ...context, ...changes });
    const reviewer = new Secondkey({ url: gate.url, token: team.support.token });
    const first = await remind();
    const { votes } = await reviewer.vote(first, { decision: 'approve', remember: true });
    return { ...team, reviewer, context, remind, first, id: votes[0].rememberedAs[0] };
  }

  describe.concurrent('a remembered approval', () => {
    it('covers exactly its count of racing calls, each of which says so and is proven', async () => {
      const { remind, reviewer, support, admin, first, id, context } = await session();
      expect(first.rememberable).toMatchObject([{ rule: 'reminders', value: context.runId, max: 3 }]);
      expect((await reviewer.remembered()).items).toMatchObject([
        { id, used: 0, reason: 'writes to a customer' },
      ]);

      const calls = await Promise.all(Array.from({ length: 12 }, () => remind()));
      const ran = calls.filter(({ status }) => status !== 'pending');
      expect(ran.map(({ coveredBy }) => coveredBy[0].use).sort((a, b) => a - b)).toEqual([1, 2, 3]);
      expect(ran[0]).toMatchObject({
        status: 'executed',
        coveredBy: [{ id, voter: 'support-lead', action: first.id }],
        spotCheck: { status: 'open' },
        message: expect.stringContaining('A remembered approval by support-lead covered it'),
      });
      expect((await reviewer.remembered()).items).toEqual([]);

      const [rejected, edited] = calls.filter(({ status }) => status === 'pending');
      await Promise.all([ok(support.reject(rejected)), ok(support.edit(edited, { text: 'kinder' }))]);
      const { rules } = await ok(support.send('GET', '/v1/stats'));
      expect(rules).toMatchObject([
        {
          tool: 'send_reminder',
          rule: 'reminders',
          asked: 3,
          approved: 1,
          rejected: 1,
          edited: 1,
          covered: 3,
        },
      ]);

      const file = join(gate.dir, `${ran[0].id}.json`);
      await writeFile(file, JSON.stringify(await ok(admin.send('GET', `/v1/actions/${ran[0].id}/proof`))));
      expect(await gate.cli(['audit', 'verify', file])).toMatchObject({
        code: 0,
        stdout: expect.stringContaining(`covered by ${id}: support-lead approved ${first.id}`),
      });
    });

    it('covers no other session, agent or rule, nor a call for its own voter or an edit', async () => {
      const { remind, tenant, agent, support, colleague, context } = await session();
      const other = await gate.root.addPrincipal({ id: 'other-agent', kind: 'agent', tenant });
      const loud = await agent.propose('send_reminder', { text: 'PAY', loud: true }, context);
      const edit = await agent.read(
        await ok(colleague.edit(loud, { loud: false })),
        '?wait=20&until=pending',
      );
      const others = await Promise.all([
        remind({ runId: 'another' }),
        remind({}, other),
        remind({ onBehalfOf: 'Support-Lead' }),
      ]);
      expect([loud, edit, ...others].map(({ status }) => status)).toEqual(Array(5).fill('pending'));
      expect((await ok(other.send('GET', '/v1/remembered'))).items).toEqual([]);

      const refund = await agent.refund(gate.shop.addOrder(), 50);
      for (const action of [refund, edit]) {
        const answer = await support.post(action, 'votes', {
          decision: 'approve',
          payloadHash: action.payloadHash,
          remember: true,
        });
        expect([answer.status, answer.body.code, (await agent.read(action)).votes]).toEqual([
          422,
          'not_rememberable',
          [],
        ]);
      }
    });

    it('ends when it is revoked, even for a call that it has already covered', async () => {
      const { remind, agent, admin, finance, reviewer, id, context } = await session();
      const resume = await admin.halt();
      const held = await ok(agent.submit({ tool: 'send_reminder', args: {}, context }));
      await until('the call is covered', async () => (await agent.read(held)).coveredBy);
      expect((await finance.send('DELETE', `/v1/remembered/${id}`)).status).toBe(403);
      await reviewer.revoke(id);
      await resume();
      expect(await agent.settled(held)).toMatchObject({ status: 'blocked', code: 'no_longer_covered' });
      expect((await remind()).status).toBe('pending');
    });

    it('with each, covers a call only if all of its strings are remembered, by whomever', async () => {
      const { agent, admin, support, colleague, reviewer, context } = await session();
      const send = (...channels) => agent.propose('send_reminder', { channels }, context);
      const remember = async (by, { id, payloadHash }) => {
        const ballot = { decision: 'approve', payloadHash, remember: true };
        return (await ok(by.post({ id }, 'votes', ballot))).votes[0].rememberedAs;
      };
      const strings = (items) => items.map(({ each }) => each);

      // The call's other rule is remembered already.
      const first = await send('sms', 'email', 'sms');
      expect(strings(first.rememberable)).toEqual(['sms', 'email']);
      const [sms, email] = await remember(support, first);
      const second = await send('post', 'email');
      expect([second.status, strings(second.rememberable)]).toEqual(['pending', ['post']]);
      // What the reviewer was not shown is not remembered, though it is missing by now.
      await reviewer.revoke(email);
      expect(await remember(colleague, second)).toHaveLength(1);

      const covered = await send('post', 'sms');
      expect(covered).toMatchObject({
        status: 'executed',
        coveredBy: [{ use: 1 }, { each: 'post', voter: colleague.id }, { each: 'sms', id: sms, use: 1 }],
      });
      const file = join(gate.dir, `${covered.id}.json`);
      await writeFile(file, JSON.stringify(await ok(admin.send('GET', `/v1/actions/${covered.id}/proof`))));
      expect(await gate.cli(['audit', 'verify', file])).toMatchObject({ code: 0 });
      for (const channels of [['sms', 'email'], ['sms', ''], []])
        expect((await send(...channels)).status).toBe('pending');

      for (const action of [await agent.settled(first), covered]) {
        await ok(admin.send('POST', '/v1/audit/erasures', { action: action.id }));
        expect(JSON.stringify(await agent.read(action))).not.toContain('sms');
      }
      expect(strings((await reviewer.remembered()).items)).toEqual(['post', null, undefined]);
    });

    it("ends with its voter's role, and does not come back with it", async () => {
      const { remind, admin, reviewer } = await session();
      for (const roles of [[], ['support']])
        await ok(admin.send('PATCH', '/v1/principals/support-lead', { roles }));
      expect([(await remind()).status, (await reviewer.remembered()).items]).toEqual(['pending', []]);
    });
  });

  it('a remembered approval ends with its rule, and does not come back with it', async () => {
    const { remind, reviewer } = await session();
    await gate.setPolicy();
    expect((await remind()).status).toBe('executed');
    await gate.setPolicy((policy) => void (policy.tools.send_reminder.rules[0].remember.max = 4));
    await until('it has ended', async () => (await reviewer.remembered()).items.length === 0);
    await gate.setPolicy();
    expect((await remind()).status).toBe('pending');
  });
}
