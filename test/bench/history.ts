import { facet } from '../../services/approval/src/actions/terms.sql.ts';
import { ok, TestGate, withPostgres } from '../support/index.ts';
import { median } from './load.js';

const gapMs = 30_000;

/** Prints how long each filter of a list takes among `count` actions. */
export async function timeFilters(servers, count) {
  const gate = await new TestGate('serve', servers).open();
  try {
    const { agent, support } = await gate.team();
    const model = await agent.refund(gate.shop.addOrder({ id: 'order' }), 42);
    await ok(support.reject(model));
    const start = Date.now() - count * gapMs;
    const pick = (kind, names) => `('{${names.map((name) => facet(kind, name)).join()}}'::text[])`;
    const reviewers = Array.from({ length: 20 }, (_, n) => `reviewer-${n}`);

    // Proposing them would take hours, so one real row is copied, with its own columns each time.
    await withPostgres(gate.databaseUrl, async (sql) => {
      await sql(`INSERT INTO approval.actions (id, tenant, agent, tool, status, created, changed, open_roles, recused, proposed_at, terms, doc)
        SELECT 'act_' || md5(n::text), tenant, agent, CASE WHEN n % 1000 = 0 THEN 'rare_tool' ELSE tool END,
          CASE WHEN n % ${count / 10} = 1 THEN 'pending' WHEN n % 10 = 0 THEN status ELSE 'executed' END, 1000 + n, -n, '[]', '[]',
          ${start} + n * ${gapMs}::bigint,
          concat_ws(' ', terms, 1000000 + n, CASE WHEN n % 200 = 0 THEN 'damaged' END, CASE WHEN n % 1000 = 0 THEN '${facet('tool', 'rare_tool')}' END,
            CASE WHEN n % 10 = 0 THEN ${pick('by', reviewers)}[1 + n / 10 % 20] END,
            CASE WHEN n BETWEEN 5000 AND 5030 THEN '${facet('run', 'old-run')}' END),
          CASE WHEN n = ${count / 4} THEN replace(doc, '"orderId":"order"', '"orderId":"order' || 1000000 + n || '"') ELSE doc END
        FROM approval.actions, generate_series(1, ${count}) n`);
      await sql('VACUUM ANALYZE approval.actions');
    });

    const day = new Date(start + (count / 2) * gapMs).toISOString().slice(0, 10);
    const filters = [
      '',
      `from=${day}&to=${day}`,
      'decidedBy=reviewer-7',
      'runId=old-run',
      'tool=rare_tool',
      'q=refund',
      'q=damaged',
      `q=refund+${1_000_000 + count / 4}`,
      'q=refund+damaged',
      'q=absent',
      'q=refund&status=pending',
      'status=pending&order=marks',
      `q=damaged&from=${day}&to=${day}`,
    ];
    for (const filter of filters) {
      const times = [];
      let found;
      for (let round = 0; round < 7; round++) {
        const before = performance.now();
        found = (await support.list(`?${filter}`)).items.length;
        times.push(performance.now() - before);
      }
      console.log(`${median(times).toFixed(0).padStart(5)} ms  ${String(found).padStart(2)} rows  ${filter}`);
      if (median(times) >= 100) process.exitCode = 1;
    }
    console.log(`${process.exitCode ? 'Missed' : 'Met'}: every filter under 100 ms.`);
  } finally {
    await gate.close();
  }
}
