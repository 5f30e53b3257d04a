// Policy never touches a file system. It tells an agent's hook what to look at, and is told what was there.
import { z } from 'zod';

const Texts = z.array(z.string());

/** Which of the files under a folder a program opens. */
export const Walk = z.object({
  hidden: z.boolean().describe('Whether it takes names that start with a dot.'),
  links: z.enum(['none', 'files', 'all']).describe('The symbolic links that it follows on its way.'),
  ignores: z.enum(['rg', 'git']).optional().describe('Whose ignore files it honours.'),
  globs: Texts.optional().describe("As rg's --glob, which overrules ignore files."),
  types: Texts.optional().describe("The names that rg's --type picks, hidden or not."),
  names: Texts.optional().describe("As grep's --include or, after a !, its --exclude."),
  skips: Texts.optional().describe('Names of folders that it leaves out.'),
  skipsPaths: Texts.optional().describe("As find's ! -path."),
  takesFolders: z.boolean().optional().describe('Whether a folder with one of the names is taken whole.'),
  depth: z.int().optional(),
  operand: z.string().optional().describe('The folder as the command spells it.'),
});
export type Walk = z.infer<typeof Walk>;

export const GitRead = z.object({
  verb: z.enum(['grep', 'ls-files', 'diff', 'log', 'show', 'cat-file']),
  options: Texts.describe('Those that choose commits.'),
  operands: Texts,
});
export type GitRead = z.infer<typeof GitRead>;

/** A wildcard, or a folder whose content a call takes in. */
export const Search = z.object({
  id: z.string().describe('Its key in context.found.'),
  path: z.string().describe('Where it starts.'),
  wild: Texts.describe('The names after that, with * and ? as a shell reads them.'),
  dots: z.boolean().describe('Whether those wildcards match a leading dot.'),
  writes: z.boolean().describe('Whether it writes, so that every link matters.'),
  exists: z.boolean().optional().describe('Whether it asks only for the path itself, if anything is there.'),
  walk: Walk.optional(),
  git: GitRead.optional(),
});
export type Search = z.infer<typeof Search>;

export const Look = z.object({
  secrets: Texts.describe("The policy's constants.secrets, each absolute or starting with **."),
  samples: Texts.describe('Its constants.samples, which are no secrets.'),
  paths: Texts.describe('Paths that may lie behind a link.'),
  searches: z.array(Search),
  scripts: z
    .array(z.object({ path: z.string(), isMade: z.boolean() }))
    .describe('Files that the call may run, and whether it first writes them whole.'),
  made: z.array(z.object({ path: z.string(), sha256: z.string() })).describe('Files that it writes whole.'),
});
export type Look = z.infer<typeof Look>;

export const lookLimits = { searches: 200, finds: 16, scripts: 16 } as const;
