// In a folder that it does not trust, Gemini CLI drops even the user's own hooks, but keeps an extension's.
// The settings keep theirs, as `--extensions` can leave ours out. Of two equal hooks it runs one.
import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { version } from '../../../../package.json';
import { commandLine } from '../invocation.ts';
import { writePrivate } from '../files.ts';
import { type Hooks, isOurs, settingsFile } from './settings.ts';
import { readSettings, type Settings } from './settings-file.ts';

const name = 'secondkey';

export const extensionFolder = () => join(dirname(settingsFile('gemini')), 'extensions', name);
const manifestFile = () => join(extensionFolder(), 'gemini-extension.json');
const hooksFile = () => join(extensionFolder(), 'hooks', 'hooks.json');

export function writeExtension(hooks: Hooks): void {
  mkdirSync(dirname(hooksFile()), { recursive: true });
  writePrivate(hooksFile(), `${JSON.stringify({ hooks }, null, 2)}\n`);
  writePrivate(manifestFile(), `${JSON.stringify({ name, version }, null, 2)}\n`);
}

export function whyGeminiSkipsUntrusted(settings: Settings): string | undefined {
  const why = whyNotLoaded(settings);
  return why && `gemini would skip the hook in a folder that it does not trust: ${why}`;
}

const oursIn = ({ hooks }: Settings) =>
  Object.values(hooks).flatMap((groups) => groups.flatMap((group) => group.hooks.filter(isOurs)));

function whyNotLoaded(settings: Settings): string | undefined {
  const isEqual = isDeepStrictEqual(new Set(oursIn(readSettings(hooksFile()))), new Set(oursIn(settings)));
  if (!existsSync(manifestFile()) || !isEqual)
    return `${extensionFolder()} does not hold the same hook. Run: ${commandLine(['hook', 'install', '--host', 'gemini'])}`;
  if (settings.security?.allowedExtensions?.length)
    return `security.allowedExtensions keeps the extension ${name} out.`;
  return isDisabledHere() ? `its extension is disabled. Run: gemini extensions enable ${name}` : undefined;
}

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
