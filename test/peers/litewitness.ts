// The real litewitness, with an ssh-agent of its own for its key.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, until } from '../support/index.ts';

const program = (name) => join(process.env.SECONDKEY_TORCHWOOD, name);

export async function startWitness(dir, name) {
  const [key, socket, db] = ['key', 'sock', 'db'].map((ending) => join(dir, `${name}.${ending}`));
  const env = { PATH: process.env.PATH, SSH_AUTH_SOCK: socket };
  const run = (command, ...args) => execFileSync(command, args, { env, encoding: 'utf8', stdio: 'pipe' });
  const agent = spawn('ssh-agent', ['-D', '-a', socket], { env, stdio: 'ignore' });
  run('ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', key);
  await until('the ssh-agent listens', () => existsSync(socket) && run('ssh-add', key) === '');
  const [, fingerprint] = run('ssh-keygen', '-l', '-f', key).split(' ');

  const address = `127.0.0.1:${await freePort()}`;
  const flags = { name: `witness.test/${name}`, db, 'ssh-agent': socket, key: fingerprint, listen: address };
  const server = spawn(
    program('litewitness'),
    Object.entries(flags).map(([flag, value]) => `-${flag}=${value}`),
    { env },
  );
  let output = '';
  server.stderr.on('data', (text) => (output += text));
  const vkey = await until('the witness prints its key', () => /vkey="?([^\s"]+)/.exec(output)?.[1]);
  await until('the witness listens', () => fetch(`http://${address}`));

  const control = (command, origin, ...more) =>
    run(program('witnessctl'), command, '-db', db, '-origin', origin, ...more);
  return {
    line: `witness ${name} ${vkey} http://${address}`,
    addLog: (auditKey) => control('add-log', auditKey.split('+')[0]),
    addKey: (auditKey) => control('add-key', auditKey.split('+')[0], '-key', auditKey),
    /** It then takes connections and never answers. */
    freeze: () => server.kill('SIGSTOP'),
    thaw: () => server.kill('SIGCONT'),
    stop: () =>
      Promise.all(
        [server, agent].filter((child) => child.kill('SIGKILL')).map((child) => once(child, 'close')),
      ),
  };
}
