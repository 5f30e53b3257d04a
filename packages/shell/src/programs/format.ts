// The table of programs, as it is written here and under `programs` in a policy.
import { z } from 'zod';

const Role = z.enum([
  'text',
  'lists',
  'reads',
  'writes',
  'deletes',
  'moves',
  'into',
  'suffix',
  'changes',
  'commit',
  'branch',
  'pathspec',
  'format',
  'folder',
  'filter',
  'skip',
  'mentions',
  'task',
  'script',
  'code',
  'shell',
  'sed',
  'awk',
  'jq',
  'module',
  'command',
  'placeholder',
  'output',
  'url',
  'download',
  'method',
  'header',
  'cookies',
  'data',
  'endpoint',
  'target',
  'host',
  'elsewhere',
  'repository',
  'refspec',
  'item',
  'resource',
  'fields',
  'setting',
  'variable',
  'socket',
  'unsafe',
  'pair',
]);
export type Role = z.infer<typeof Role>;

const Aim = z.enum([
  'kubectl',
  'helm',
  'aws',
  'gcloud',
  'az',
  'terraform',
  'docker',
  'podman',
  'gh',
  'glab',
  'hosting',
]);
export type Aim = z.infer<typeof Aim>;

const Options = z
  .string()
  .regex(
    /^\s*(-(-[\w.-]+|[\w#.?@]+)=?(\s+|$))+$/,
    'expected options with spaces between, such as "-ab --all"',
  );

const Operands = z
  .string()
  .refine(
    (text) => split(text).every((word) => Role.safeParse(word.replace(/\.{3}$/, '')).success),
    `expected roles with spaces between, such as "text reads...". The roles are ${Role.options.join(', ')}`,
  )
  .refine((text) => text.split('...').length <= 2, 'only one role can repeat');

const Manner = z.enum(['checks', 'tasks', 'script', 'free', 'exact']);
export type Manner = z.infer<typeof Manner>;

const TraitsEntry = z.strictObject({
  operands: Operands.optional().describe('The role of each operand. One may repeat, as "reads..."'),
  otherwise: z.string().optional().describe('The operand that it takes when it is given none'),
  does: z
    .array(
      z.enum([
        'runs',
        'network',
        'fetches',
        'discards',
        'destroys',
        'secret',
        'switches',
        'remotes',
        'processes',
        'opaque',
        'unknown',
      ]),
    )
    .optional(),
  remote: z
    .enum(['reads', 'changes', 'unknown', 'none'])
    .optional()
    .describe('What it does over the network'),
  aims: Aim.optional().describe('Whose current context or profile is its target, where no option names one'),
  nearby: z
    .boolean()
    .optional()
    .describe('Whether it uses the network only if its target is another machine'),
  edits: z.boolean().optional().describe('Whether it opens an editor or a pager'),
  oneDash: z.boolean().optional().describe('Whether a long option may have one dash'),
  slashes: z.boolean().optional().describe('Whether it takes /name for --name, as on Windows'),
  optionFiles: z.boolean().optional().describe('Whether it takes further arguments from each @FILE'),
  whole: z
    .boolean()
    .optional()
    .describe('Whether an operand that is a folder is taken with all that it holds'),
  here: z
    .enum(['lists', 'searches', 'writes'])
    .optional()
    .describe('What it does to the folder that it runs in. It searches it only if given no file'),
  kind: Manner.optional().describe(
    'Which words make its kind. Operands are left out for checks, files for tasks and free, and none for exact',
  ),
  as: z.string().optional().describe('Its name in a kind, where it has several'),
  inPlace: z.boolean().optional().describe('Whether it writes the operands that it reads'),
  input: z
    .enum(['code', 'shell', 'none'])
    .optional()
    .describe('What standard input is, when it is given no script'),
  prints: z.enum(['text', 'paths', 'input', 'digits']).optional(),
  feeds: z
    .boolean()
    .optional()
    .describe('Whether it adds the lines of its input to its command, as xargs does'),
});
type TraitsEntry = z.infer<typeof TraitsEntry>;

export interface ProgramEntry extends TraitsEntry {
  flags?: string;
  options?: Partial<Record<Role, string>>;
  anyOption?: boolean;
  when?: Record<string, TraitsEntry>;
  commands?: Record<string, ProgramEntry>;
}

const ProgramEntry: z.ZodType<ProgramEntry, ProgramEntry> = TraitsEntry.extend({
  flags: Options.optional().describe('Options without a value'),
  options: z
    .partialRecord(Role, Options)
    .optional()
    .describe('Options with a value, by the role of that value'),
  anyOption: z.boolean().optional().describe('Whether an option that is not listed is harmless'),
  when: z.record(Options, TraitsEntry).optional().describe('What any of these options changes'),
  get commands() {
    return ProgramTable.optional().describe('Subcommands');
  },
});

/** A key is one name, or several with spaces between. A subcommand may be `list-*` or `*`. */
export const ProgramTable = z.record(
  z.string().regex(/^[\w.+:@*\s-]+$/, 'is no name of a program'),
  ProgramEntry,
);
export type ProgramTable = Record<string, ProgramEntry>;

export interface Traits extends Omit<TraitsEntry, 'operands'> {
  operands: { role: Role; repeats: boolean }[];
}

export interface Program {
  traits: Traits;
  /** By spelling. A flag has no role, and an optional value counts only if it is attached. */
  options: ReadonlyMap<string, { role?: Role; isOptional?: boolean }>;
  anyOption: boolean;
  variants: { options: string[]; traits: Partial<Traits> }[];
  commands: Programs;
  /** Whether no argument can make it do anything. */
  isInert: boolean;
  /** Whether it may do more than run code, so that a project's own copy of it is still judged as it. */
  isStrict: boolean;
}

export type Programs = ReadonlyMap<string, Program>;

const split = (text = '') => text.split(/\s+/).filter(Boolean);

/** `-ab` is short for `-a -b`. */
const spellings = (text?: string) =>
  split(text).flatMap((word) => {
    const ending = word.endsWith('=') ? '=' : '';
    return word.startsWith('--')
      ? word
      : Array.from(word.slice(1).replace('=', ''), (letter) => `-${letter}${ending}`);
  });

function compileTraits({ operands, ...traits }: TraitsEntry): Partial<Traits> {
  if (operands === undefined) return traits;
  const slots = split(operands).map((word) => ({
    role: word.replace('...', '') as Role,
    repeats: word.endsWith('...'),
  }));
  return { ...traits, operands: slots };
}

function compileProgram(entry: ProgramEntry): Program {
  const { flags, options: byRole = {}, anyOption = false, when = {}, commands = {}, ...traits } = entry;
  const variants = Object.entries(when).map(([key, changes]) => ({
    options: spellings(key),
    traits: compileTraits(changes),
  }));
  const options = new Map<string, { role?: Role; isOptional?: boolean }>();
  const add = (spelling: string, role?: Role) => {
    const isOptional = spelling.endsWith('=');
    options.set(spelling.replace('=', ''), { role: role ?? (isOptional ? 'text' : undefined), isOptional });
  };
  for (const spelling of [...variants.flatMap((variant) => variant.options), ...spellings(flags)])
    add(spelling);
  for (const [role, text] of Object.entries(byRole))
    for (const spelling of spellings(text)) add(spelling, role as Role);
  const subcommands = compilePrograms(commands);
  return {
    traits: { operands: [], ...compileTraits(traits) },
    options,
    anyOption,
    variants,
    commands: subcommands,
    isInert:
      anyOption && traits.operands === 'text...' && options.size + subcommands.size === 0 && !traits.does,
    isStrict:
      subcommands.size > 0 ||
      [traits, ...Object.values(when)].some(
        ({ does = [], input, remote }) => input || remote || does.some((each) => each !== 'runs'),
      ),
  };
}

export function compilePrograms(table: ProgramTable): Map<string, Program> {
  return new Map(
    Object.entries(table).flatMap(([names, entry]) => {
      const program = compileProgram(entry);
      return split(names).map((name) => [name, program] as const);
    }),
  );
}
