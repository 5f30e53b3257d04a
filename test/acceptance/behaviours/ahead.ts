import { afterEach, describe, expect, it } from 'vitest';
import { dropRuns } from '../../../services/executor/src/recovery.ts';
import { byText, ok, type TestGate, unique, until, withPostgres } from '../../support/index.ts';

/** Allowed calls that the executor claims before they are stored. */
export function ahead(gate: TestGate): void {
  const { shop } = gate;

  describe('a call that the executor claims ahead', () => {
    afterEach(() => gate.start());

    it('has three entries and a proof, and its facts are read once', async () => {
      const { agent, admin } = await gate.team();
      // An executor that is slow to answer claims in the ordinary way.
      const action = await until('a call is claimed ahead', async () => {
        const ended = await agent.refund(shop.addOrder(), 5);
        return ended.revision === 2 && ended;
      });
      const entries = await until('its receipt is logged', async () => {
        const own = await gate.logged(action);
        return own.some(({ statement }) => statement.writer === 'executor') && own;
      });
      expect(entries.map(({ statement: { claims } }) => claims.status ?? 'receipt').toSorted(byText)).toEqual(
        ['executed', 'executing', 'receipt'],
      );
      expect(shop.calls.filter(({ path }) => path === `/orders/${action.args.orderId}`)).toHaveLength(1);
      expect(shop.effectsWith(action.args.orderId)).toHaveLength(1);
      await ok(admin.send('GET', `/v1/actions/${action.id}/proof`));
    });

    it('stays approved under a halt, and runs when that is lifted', async () => {
      const { agent, admin } = await gate.team();
      const text = unique('note');
      const lift = await admin.halt();
      const action = await ok(agent.submit({ tool: 'save_note', args: { text } }, { query: '?wait=1' }));
      expect([['proposed', 'approved'].includes(action.status), shop.callsWith(text)]).toEqual([true, []]);
      await lift();
      expect((await agent.settled(action)).status).toBe('executed');
      expect(shop.callsWith(text)).toHaveLength(1);
    });

    // The embedded database has no table to lock from outside.
    if (gate.way === 'dev') return;

    /** Kills the executor between a grant and the storing of its run. */
    const stranded = (agent, meanwhile = async (_sql) => {}) =>
      withPostgres(gate.databaseUrl, async (sql) => {
        await sql('BEGIN');
        await sql('LOCK TABLE executor.runs IN SHARE MODE');
        const action = await ok(
          agent.submit({ tool: 'save_note', args: { text: unique('note') } }, { query: '?wait=1' }),
        );
        await gate.kill('executor');
        await sql(`SELECT pg_terminate_backend(pid, 10000) FROM pg_locks
          WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))`);
        await meanwhile(sql);
        await sql('COMMIT');
        await gate.start();
        return action;
      });

    async function strandedAhead(agent, meanwhile?) {
      for (;;) {
        await until('calls are claimed ahead', async () => {
          const { revision } = await agent.propose('save_note', { text: unique('note') });
          return revision === 2;
        });
        const action = await stranded(agent, meanwhile);
        if (action.status === 'executing') return action;
      }
    }

    it('runs once if the executor dies just after its claim, though the tool is not idempotent', async () => {
      const { agent } = await gate.team();
      const action = await strandedAhead(agent);
      expect((await agent.settled(action)).status).toBe('executed');
      expect(shop.callsWith(action.args.text)).toHaveLength(1);
    });

    it('is not sent by an executor that was restored since its claim, and so may have forgotten an attempt', async () => {
      const { agent } = await gate.team();
      const action = await strandedAhead(agent, (sql) => dropRuns({ db: { query: sql } }));
      await withPostgres(gate.databaseUrl, (sql) =>
        until('its run has ended', async () => {
          const [run] = await sql('SELECT doc FROM executor.runs WHERE id = $1', [action.id]);
          return run?.doc === null;
        }),
      );
      expect(shop.callsWith(action.args.text)).toEqual([]);
    });
  });
}
