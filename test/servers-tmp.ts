import { writeFileSync } from 'node:fs';
import { obtainServers } from '../infra/testing/servers.ts';
const s = await obtainServers();
writeFileSync(
  '/tmp/team/servers.env',
  Object.entries(s.env)
    .map(([k, v]) => `${k}=${v}`)
    .join('\n'),
);
writeFileSync('/tmp/team/servers.pid', String(process.pid));
process.on('SIGTERM', () => void s.stop().then(() => process.exit()));
setInterval(() => {}, 1e6);
