import { readFileSync } from 'node:fs';
import { parsePolicy } from '@secondkey/policy-file';
import { expect, test } from 'vitest';
import { evaluate, payload } from '../../policy-file/test/support.ts';
import { teamPolicy } from '../src/policy/team.ts';

const shipped = readFileSync(new URL('../../../examples/coding-agents.yaml', import.meta.url), 'utf8');
const policy = parsePolicy(teamPolicy(shipped), 'team.yaml');
const callOf = (command) => payload('Bash', { command }, { workspace: '/home/dana/app', runId: 'session' });

function whoDecides(command) {
  const { verdict, asks } = evaluate(policy, { ...callOf(command), owner: 'dana' }, null, {});
  return verdict === 'ask' ? [...new Set(asks.flatMap(({ seats }) => seats.flat()))] : verdict;
}

test.each(['npm test', 'touch notes.txt', 'git reset --hard', 'kubectl get pods', 'npm install'])(
  'the owner decides %s',
  (command) => expect(whoDecides(command)).toEqual(['agent.owner']),
);

test('the second person alone decides the deletion of a namespace', () => {
  expect(whoDecides('kubectl delete ns prod')).toEqual(['developer']);
});

test.each([
  'npm test && kubectl delete ns prod',
  'bash -c "kubectl delete ns prod"',
  '$(echo kubectl) delete ns prod',
  'kubectl apply -f prod.yaml',
  'kubectl exec db -- rm -rf /data',
  'terraform destroy',
  'helm uninstall shop',
  'aws s3 rm s3://prod --recursive',
  'git push --force',
  'curl -X DELETE https://api.example.com/users/1',
  'ssh prod rm -rf /srv',
  'psql -h db.example.com -c "drop table users"',
])('a second person is needed for %s', (command) => expect(whoDecides(command)).toContain('developer'));

test('an agent with no owner can do nothing', () => {
  expect(whoDecides('ls')).toBe('allow');
  expect(evaluate(policy, callOf('ls'), null, {}).reason).toMatch(/has no owner/);
});
