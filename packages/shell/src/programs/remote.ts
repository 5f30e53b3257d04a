// The shapes that the entries of programs with a server behind them share.
import type { ProgramEntry, ProgramTable, Role } from './format.ts';

/** Every option is listed, since one that is not could make it do more than read. */
export const reads = (flags?: string, text?: string, more?: ProgramEntry): ProgramEntry => ({
  operands: 'text...',
  remote: 'reads',
  ...(flags && { flags }),
  ...more,
  options: { ...(text && { text }), ...more?.options },
});

export const unclear: ProgramEntry = { anyOption: true, operands: 'mentions...', remote: 'unknown' };
export const changes: ProgramEntry = { ...unclear, remote: 'changes' };
export const deploys: ProgramEntry = { ...changes, does: ['destroys'] };
export const reveals: ProgramEntry = { ...unclear, operands: 'data...', remote: 'reads', does: ['secret'] };
export const revealsHere: ProgramEntry = { anyOption: true, operands: 'text...', does: ['secret'] };
export const switches: ProgramEntry = { ...unclear, does: ['switches'] };

/** An option that is not listed is in doubt here, since it could take the next word, which looks like a verb. */
export const group = (commands: ProgramTable, more?: ProgramEntry): ProgramEntry => ({
  operands: 'mentions...',
  remote: 'unknown',
  commands,
  ...more,
});

/** Gives a program options that may stand before or after any of its subcommands. */
export function withShared(
  shared: Pick<ProgramEntry, 'flags' | 'options' | 'oneDash'>,
  entry: ProgramEntry,
): ProgramEntry {
  const both = (one = '', other = '') => `${one} ${other}`.trim();
  const options = { ...shared.options };
  for (const [role, text] of Object.entries(entry.options ?? {}) as [Role, string][])
    options[role] = both(options[role], text);
  const flags = both(shared.flags, entry.flags);
  const commands = Object.entries(entry.commands ?? {}).map(
    ([names, each]) => [names, withShared(shared, each)] as const,
  );
  return { ...shared, ...entry, ...(flags && { flags }), options, commands: Object.fromEntries(commands) };
}
