// The library composes a document in one go, so a long list or map is given to it in slices.
import { Composer, CST, isCollection, isPair, type YAMLError } from 'yaml';
import type { Steps } from './steps.ts';

const sliceLength = 16 * 1024;
/** The library's own search for duplicate keys reads all that came before. */
const options = { uniqueKeys: false, stringKeys: true, keepSourceTokens: true };

type Collection = CST.BlockMap | CST.BlockSequence | CST.FlowCollection;

export interface Composed {
  contents: unknown;
  faults: YAMLError[];
  /** Where a second document starts, if one does. */
  second: number | undefined;
}

export function* compose(tokens: CST.Token[], length: number): Steps<Composed> {
  const later = new Map<unknown, Collection[]>();
  const waiting = tokens.map((token) => (token.type === 'document' ? token.value : undefined));
  for (const token of waiting) {
    if (!CST.isCollection(token)) continue;
    for (const { value } of token.items) if (CST.isCollection(value)) waiting.push(value);
    later.set(token, cutShort(token));
    yield;
  }

  const [document, second] = new Composer(options).compose(tokens, true, length);
  const faults = [document?.warnings ?? [], document?.errors ?? []];
  const directives = tokens.filter(({ type }) => type === 'directive');
  const marker: CST.SourceToken = { type: 'doc-start', offset: 0, indent: 0, source: '---' };
  const start = [marker, { ...marker, type: 'newline' as const, source: '\n' }];
  const nodes: unknown[] = [document?.contents];
  for (const node of nodes) {
    if (!isCollection(node)) continue;
    const items: unknown[] = node.items;
    for (const value of later.get(node.srcToken) ?? []) {
      const [slice] = new Composer(options).compose([
        ...directives,
        { type: 'document', offset: 0, start, value },
      ]);
      if (!isCollection(slice?.contents)) throw new Error('a slice of a collection is no collection');
      faults.push(slice.warnings, slice.errors);
      for (const item of slice.contents.items) items.push(item);
      yield;
    }
    for (const item of items) nodes.push(isPair(item) ? item.value : item);
  }
  return { contents: document?.contents, faults: faults.flat(), second: second?.range[0] };
}

/** Leaves a collection its first slice, and gives the others. */
function cutShort(token: Collection): Collection[] {
  const first: CST.CollectionItem[] = [];
  const slices: { offset: number; items: CST.CollectionItem[] }[] = [];
  for (const item of token.items) {
    const offset = (item.key ?? item.value)?.offset ?? 0;
    const comma = item.start.findIndex(({ type }) => type === 'comma');
    const isFull = offset - (slices.at(-1) ?? token).offset > sliceLength;
    if (isFull && (token.type !== 'flow-collection' || comma >= 0))
      slices.push({
        offset,
        items: [
          {
            ...item,
            start: item.start.filter((_, index) => index !== comma || token.type !== 'flow-collection'),
          },
        ],
      });
    else (slices.at(-1)?.items ?? first).push(item);
  }
  Object.assign(token, { items: first });
  return slices.map((slice) => ({ ...token, ...slice }) as Collection);
}
