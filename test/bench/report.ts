// `npm run bench report [-- --actions N]`: the time and memory of `audit report` on a long log. Linux only.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { TestGate, todaysBundle, withPostgres } from '../support/index.ts';
import { residentMb } from './proc.ts';
import { withRig } from './rig.ts';

const { values } = parseArgs({ options: { actions: { type: 'string', default: '1000000' } } });
const count = Number(values.actions);

/** Proposing them would take hours, so one real action's revisions are copied under other ids. A report checks no signature. */
async function copyRevisions(sql, id, lastBody) {
  await sql(
    `WITH model AS MATERIALIZED (
       SELECT row_number() OVER (ORDER BY seq) AS place, count(*) OVER () AS places, entry, part,
         convert_from(decode(rpad(translate(part, '-_', '+/'), (length(part) + 3) / 4 * 4, '='), 'base64'), 'utf8') AS statement
       FROM audit.entries, split_part(entry, '.', 2) AS part WHERE subject = $1 AND record LIKE 'approval %'
     ), last AS (SELECT max(seq) AS seq FROM audit.entries)
     INSERT INTO audit.entries (seq, record, subject, nodes, entry, body)
     SELECT last.seq + n * places + place, 'approval secondkey.action.v1 ' || (n * places + place), id, '',
       replace(entry, part, translate(encode(convert_to(replace(statement, $1, id), 'utf8'), 'base64'), E'+/=\\n', '-_')),
       CASE WHEN place = places THEN $3 END
     FROM last, generate_series(0, $2::int - 2) n, concat('act_', md5(n::text)) AS id, model`,
    [id, count, lastBody],
  );
  await sql('ANALYZE audit.entries');
}

await withRig(async (servers) => {
  const gate = await new TestGate('serve', servers).open();
  try {
    const { agent, support } = await gate.team();
    const { body: model } = await support.reject(await agent.refund(gate.shop.addOrder(), 42));
    const { body } = (await gate.logged(model)).find(
      ({ statement }) => statement.claims.revision === model.revision,
    );
    await withPostgres(gate.databaseUrl, (sql) => copyRevisions(sql, model.id, body));

    const start = performance.now();
    const child = spawn(process.execPath, [todaysBundle, 'audit', 'report'], {
      env: gate.env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const peaks = [0, 1].map(() => ({ 'the command': 0, 'the gate': 0 }));
    let rows = -1;
    child.stdout.on('data', (chunk) => (rows += chunk.toString().split('\n').length - 1));
    const sampling = setInterval(() => {
      const peak = peaks[Number(rows > count / 2)];
      peak['the command'] = Math.max(peak['the command'], residentMb(child.pid));
      peak['the gate'] = Math.max(peak['the gate'], residentMb(gate.process('audit').pid));
    }, 500);
    child.once('exit', () => clearInterval(sampling));
    await once(child, 'close');
    console.log(`${rows} rows in ${((performance.now() - start) / 1000).toFixed(0)} s. Most resident MB:`);
    console.table({ 'first half': peaks[0], 'second half': peaks[1] });
    if (rows !== count) process.exitCode = 1;
  } finally {
    await gate.close();
  }
});
