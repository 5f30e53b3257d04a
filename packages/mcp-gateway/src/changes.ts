import { setTimeout as sleep } from 'node:timers/promises';
import { sha256, type ToolInfo } from '@secondkey/protocol';
import { SecondkeyError } from '@secondkey/sdk';
import { catalogue } from './catalogue.ts';
import { promptsIn, resourcesIn, templatesIn } from './materials.ts';

const lookEveryMs = 5000;

const lists = {
  tools: catalogue,
  resources: (tools: ToolInfo[]) => [resourcesIn(tools), templatesIn(tools)],
  prompts: promptsIn,
};
export type List = keyof typeof lists;

export interface Watch {
  read: () => Promise<ToolInfo[]>;
  /** What the client has been given. Without it, every list counts as changed at the first look. */
  known?: ToolInfo[];
  signal: AbortSignal;
}

const hashOf = (list: List, tools: ToolInfo[]) => sha256(JSON.stringify(lists[list](tools)));

/** Gives the lists that have changed at each look, often none. It ends with the signal, or when the token is refused. */
export async function* changes({ read, known, signal }: Watch): AsyncGenerator<List[]> {
  const names = Object.keys(lists) as List[];
  let hashes = known ? names.map((list) => hashOf(list, known)) : [];
  while (await sleep(lookEveryMs, true, { signal, ref: false }).catch(() => false)) {
    const before = hashes;
    try {
      const tools = await read();
      hashes = names.map((list) => hashOf(list, tools));
    } catch (error) {
      // After any other fault, the next look will find what this one missed.
      if (error instanceof SecondkeyError && (error.status === 401 || error.status === 403)) return;
    }
    yield names.filter((_, index) => hashes[index] !== before[index]);
  }
}
