import { online } from './code.ts';
import type { ProgramEntry, ProgramTable } from './format.ts';

const inert: ProgramEntry = { anyOption: true, operands: 'text...' };

export const system: ProgramTable = {
  'echo true false yes sleep tr basename dirname expr which type whoami id uname nproc arch uptime free df clear':
    inert,
  seq: { flags: '-#w', operands: 'text...', prints: 'digits' },
  wait: { operands: 'text...' },
  hostname: { flags: '-s' },
  date: { flags: '-uR -I= --utc --iso-8601=', options: { text: '-d --date' }, operands: 'format' },

  // Each runs the command that follows it.
  env: { flags: '-i', options: { text: '-u --unset', folder: '-C --chdir' }, operands: 'command...' },
  time: { flags: '-pv', options: { text: '-f' }, operands: 'command...' },
  timeout: {
    flags: '--foreground --preserve-status',
    options: { text: '-ks --signal --kill-after' },
    operands: 'text command...',
  },
  nice: { flags: '-#', options: { text: '-n' }, operands: 'command...' },
  nohup: { operands: 'command...', here: 'writes' },
  stdbuf: { options: { text: '-eio' }, operands: 'command...' },
  xargs: {
    flags: '-0rt --null --no-run-if-empty',
    options: { text: '-LnP --max-args --max-procs', placeholder: '-I' },
    operands: 'command...',
    feeds: true,
  },
  'sudo doas': { flags: '-EHn', options: { text: '-u' }, operands: 'command...', does: ['unknown'] },

  'curl wget http https ssh scp sftp rsync nc ncat netcat socat telnet ftp ping dig nslookup host': online,
  'gh glab aws gcloud gsutil az kubectl helm terraform docker podman psql mysql redis-cli mongosh': online,
};
