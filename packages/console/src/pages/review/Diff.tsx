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
  const valueIn = (object: JsonObject, name: string) =>
    Object.hasOwn(object, name) ? object[name] : undefined;
  const changes = changedNames(before, after).map((name) => ({
    name,
    before: valueIn(before, name),
    after: valueIn(after, name),
  }));
  return <Changes changes={changes} />;
}

export function Changes({ changes }: { changes: { name: string; before: unknown; after: unknown }[] }) {
  return (
    <dl className="fields diff">
      {changes.map(({ name, before, after }) => (
        <div key={name}>
          <dt>
            <Text>{name}</Text>
          </dt>
          <dd>
            {before !== undefined && (
              <del>
                <Value value={before} depth={Infinity} />
              </del>
            )}
            {after !== undefined && (
              <ins>
                <Value value={after} depth={Infinity} />
              </ins>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
