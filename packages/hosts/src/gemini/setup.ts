// In a folder that it does not trust, Gemini CLI drops even the user's own hooks, but keeps an extension's.
// The settings keep theirs, as `--extensions` can leave ours out. Of two equal hooks it runs one.
import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { writePrivate } from '@secondkey/config/text-files';
import { z } from 'zod';
import { version } from '../../../../package.json';
import type { Setup } from '../installing.ts';
import { isOurs, readAs, readSettings, Settings } from '../settings.ts';

const name = 'secondkey';

const settingsFile = () => join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini', 'settings.json');
const extensionFolder = () => join(dirname(settingsFile()), 'extensions', name);
const manifestFile = () => join(extensionFolder(), 'gemini-extension.json');
const hooksFile = () => join(extensionFolder(), 'hooks', 'hooks.json');

const Own = Settings.extend({
  security: z.object({ allowedExtensions: z.array(z.string()).optional() }).optional(),
  hooksConfig: z
    .object({ enabled: z.unknown().optional(), disabled: z.array(z.string()).optional() })
    .optional(),
});

export const gemini: Setup = {
  agent: 'gemini-cli',
  shellTool: 'run_shell_command',
  settingsFile,
  sandbox:
    "Gemini CLI's sandbox cannot hide a secret outside the project, such as ~/.ssh or your reviewer's token",

  handler: ({ event, decides, run, seconds, status }) => ({
    name: decides ? status : `Secondkey: ${event}`,
    ...run,
    timeout: seconds * 1000,
  }),

  async activate(hooks) {
    mkdirSync(dirname(hooksFile()), { recursive: true });
    writePrivate(hooksFile(), `${JSON.stringify({ hooks }, null, 2)}\n`);
    writePrivate(manifestFile(), `${JSON.stringify({ name, version }, null, 2)}\n`);
    return { Extension: extensionFolder() };
  },

  // A project's settings win over the user's.
  async whySkips(handlers) {
    const layers = [settingsFile(), '.gemini/settings.json'].map(
      (file) => readAs(Own, file).hooksConfig ?? {},
    );
    if (layers.findLast(({ enabled }) => enabled !== undefined)?.enabled === false)
      return 'hooksConfig.enabled is false';
    const disabled = layers.flatMap((layer) => layer.disabled ?? []);
    return handlers.some((handler) => disabled.includes(String(handler.name)))
      ? 'it is in hooksConfig.disabled'
      : undefined;
  },

  whySkipsUntrusted(install) {
    const settings = readAs(Own, settingsFile());
    const isEqual = isDeepStrictEqual(new Set(oursIn(readSettings(hooksFile()))), new Set(oursIn(settings)));
    if (!existsSync(manifestFile()) || !isEqual)
      return `${extensionFolder()} does not hold the same hook. Run: ${install}`;
    if (settings.security?.allowedExtensions?.length)
      return `security.allowedExtensions keeps the extension ${name} out.`;
    return isDisabledHere() ? `its extension is disabled. Run: gemini extensions enable ${name}` : undefined;
  },
};

const oursIn = ({ hooks }: Settings) =>
  Object.values(hooks).flatMap((groups) => groups.flatMap((group) => group.hooks.filter(isOurs)));

const Enablement = z.object({ overrides: z.array(z.string()) }).catch({ overrides: [] });

/** A rule names a folder, with `*` for all under it and `!` to disable. The last that fits counts. */
function isDisabledHere(): boolean {
  const file = join(dirname(extensionFolder()), 'extension-enablement.json');
  const here = join(process.cwd(), sep);
  const rule = Enablement.parse(readSettings(file)[name]).overrides.findLast((each) => {
    const folder = each.replace(/^!/, '');
    return folder.endsWith('*') ? here.startsWith(folder.slice(0, -1)) : here === folder;
  });
  return rule?.startsWith('!') ?? false;
}
