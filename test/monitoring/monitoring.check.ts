import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { parse, stringify } from 'yaml';

const cwd = join(import.meta.dirname, '../../infra/monitoring');
const read = async (name) => parse(await readFile(join(cwd, name), 'utf8'));
const promtool = async (...args) => (await promisify(execFile)('promtool', args, { cwd })).stdout;

it('has rules that fire when they should, and only then', async () => {
  const alerts = (await read('alerts.yaml')).groups[0].rules.map(({ alert }) => alert);
  expect(await promtool('check', 'rules', 'alerts.yaml')).toContain(`${alerts.length} rules found`);
  expect(await promtool('test', 'rules', 'alerts.test.yaml')).toContain('SUCCESS');

  const cases = (await read('alerts.test.yaml')).tests.flatMap((test) => test.alert_rule_test);
  expect(cases.map(({ alertname, exp_alerts }) => [alertname, exp_alerts.length])).toEqual(
    alerts.flatMap((alert) => [1, 0].map((count) => [alert, count])),
  );
});

it('has a dashboard whose queries are PromQL', async () => {
  const rules = (await read('dashboard.json')).panels
    .flatMap(({ targets }) => targets)
    .map(({ expr }, index) => ({ record: `query${index}`, expr: expr.replaceAll('$__rate_interval', '5m') }));
  const dir = await mkdtemp(join(tmpdir(), 'secondkey-'));
  onTestFinished(() => rm(dir, { recursive: true }));
  await writeFile(join(dir, 'queries.yaml'), stringify({ groups: [{ name: 'dashboard', rules }] }));
  expect(await promtool('check', 'rules', join(dir, 'queries.yaml'))).toContain(
    `${rules.length} rules found`,
  );
});
