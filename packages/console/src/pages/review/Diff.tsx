import type { JsonObject } from '@secondkey/protocol';
import { canonicalJson } from '../../lib/protocol.ts';
import { Text } from '../../ui/Text.tsx';
import { Value } from '../../ui/Value.tsx';

export function changedNames(before: JsonObject, after: JsonObject): string[] {
  const textIn = (object: JsonObject, name: string) =>
    Object.hasOwn(object, name) && canonicalJson(object[name]);
  return Object.keys({ ...before, ...after }).filter((name) => textIn(before, name) !== textIn(after, name));
}

export function Diff({ before, after }: { before: JsonObject; after: JsonObject }) {
  return (
    <dl className="fields diff">
      {changedNames(before, after).map((name) => (
        <div key={name}>
          <dt>
            <Text>{name}</Text>
          </dt>
          <dd>
            {Object.hasOwn(before, name) && (
              <del>
                <Value value={before[name]} depth={Infinity} />
              </del>
            )}
            {Object.hasOwn(after, name) && (
              <ins>
                <Value value={after[name]} depth={Infinity} />
              </ins>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
