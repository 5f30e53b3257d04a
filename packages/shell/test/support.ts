import { analyseCommand, programsWith, siteOf } from '../src/index.ts';

const programs = programsWith();

export const analyse = (command, workspace = '/w') =>
  analyseCommand(command, siteOf({ workspace }), programs);

/** All that a command does, as sorted words such as `reads /w/a`. */
export function effectsOf(command) {
  const effects = analyse(command).flatMap((part) => [
    ...['reads', 'writes', 'deletes'].flatMap((access) =>
      part[access].map(({ text }) => `${access} ${text}`),
    ),
    ...['runs', 'network', 'discards', 'secret', 'unknown'].filter((flag) => part[flag]),
  ]);
  return [...new Set<string>(effects)].sort().join(', ');
}
