import { online } from './code.ts';
import type { ProgramEntry, ProgramTable } from './format.ts';

const inert: ProgramEntry = { anyOption: true, operands: 'text...' };

export const system: ProgramTable = {
  'echo true false yes sleep tr basename dirname expr which where whereis whoami id groups uname nproc uptime':
    inert,
  'free df clear sw_vers vm_stat lscpu lsb_release getconf locale tty cal pidof': inert,
  // On Windows it prints a file.
  type: { flags: '-afpPt', operands: 'mentions...' },
  // On macOS it runs its operands.
  arch: {},
  seq: { flags: '-#w', operands: 'text...', prints: 'digits' },
  wait: { operands: 'text...' },
  hostname: { flags: '-fiIs' },
  date: {
    flags: '-uR -I= --utc --iso-8601= --rfc-3339=',
    options: { text: '-v --date -d', lists: '-r' },
    operands: 'format',
  },
  printenv: { operands: 'variable...', otherwise: 'all' },

  ps: { anyOption: true, operands: 'text...', does: ['processes'] },
  pgrep: {
    flags: '-acfilnovx --full --list-full --list-name --count --exact',
    options: { text: '-dgGPtuU' },
    operands: 'text...',
  },
  pstree: { flags: '-alps', operands: 'text' },
  // Only in batch mode, since it otherwise takes keys that end processes.
  top: { options: { text: '-dlnopsu' }, does: ['unknown'], when: { '-bl': { does: [] } } },
  lsof: {
    flags: '-ablnPRtUw -Fs=',
    options: { text: '-cdpu', socket: '-i=' },
    operands: 'socket...',
    when: { '-t': { prints: 'digits' } },
  },
  ss: {
    flags: '-46aeHilmnopstuwx --all --listening --numeric --processes --tcp --udp --summary',
    operands: 'socket...',
  },
  netstat: { flags: '-46aAbeilLnoprstuvwWx', options: { text: '-f' }, operands: 'text' },
  systemctl: {
    flags: '--user --no-pager',
    commands: { 'is-active is-enabled is-failed': { flags: '-q --quiet', operands: 'text...' } },
  },
  jobs: { flags: '-lprs' },
  man: { flags: '-afkw', operands: 'mentions...', does: ['runs'], kind: 'checks' },
  tasklist: { slashes: true, flags: '--v --nh --svc', options: { text: '--fi --fo' } },
  taskkill: {
    slashes: true,
    flags: '--f --t',
    options: { text: '--pid', mentions: '--im' },
    does: ['runs'],
    kind: 'checks',
  },
  findstr: {
    slashes: true,
    flags: '--b --e --i --l --m --n --r --v --x',
    options: { text: '--c=' },
    operands: 'text reads...',
    when: { '--c=': { operands: 'reads...' } },
  },
  'xcode-select': { flags: '-pv --print-path' },
  security: { anyOption: true, operands: 'mentions...', does: ['secret', 'unknown'] },

  // Each runs the command that follows it.
  env: {
    options: { text: '-u --unset', folder: '-C --chdir' },
    operands: 'command...',
    // Without the host's variables, git starts its pager, and a cloud's program takes another profile.
    when: { '-iu --unset': { does: ['unknown'] } },
  },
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

  'psql mysql redis-cli mongosh': online,
};
