import { isJsonObject } from '../lib/protocol.ts';
import { Text } from './Text.tsx';

const rowsMax = 100;
const depthMax = 3;

/** Without a frame, such a string would pass for another type, or lose its edges. */
const needsFrame = (text: string) => /^(|true|false|null|-?\d[\d.e+-]*)$|^[\s[{]|\s$/.test(text);

const codeName = /^(command|cmd|content|code|script|patch|diff|sql|query|(old|new)_?(str|string|text))$/i;

const isLong = (value: unknown) => Number(typeof value === 'string' && value.length > 120);

/** Any JSON value, whole. An object is a table of its fields, with long text last, and a list of objects is numbered. */
export function Value({ value, depth = 0 }: { value: unknown; depth?: number }) {
  if (typeof value === 'string') {
    const text = <Text keepLines>{value}</Text>;
    return needsFrame(value) ? <span className="framed">{text}</span> : text;
  }
  if (Array.isArray(value) && depth < depthMax && value.length <= rowsMax && value.some(isJsonObject)) {
    return (
      <ol className="records">
        {value.map((item, index) => (
          <li key={index}>
            <Value value={item} depth={depth + 1} />
          </li>
        ))}
      </ol>
    );
  }
  const entries = isJsonObject(value) && depth < depthMax ? Object.entries(value) : [];
  if (entries.length === 0 || entries.length > rowsMax) {
    return (
      <code className="literal">
        <Text keepLines>{JSON.stringify(value ?? null, null, 2)}</Text>
      </code>
    );
  }
  return (
    <dl className="fields">
      {entries
        .sort(([, a], [, b]) => isLong(a) - isLong(b))
        .map(([name, field]) => (
          <div key={name} className={isLong(field) ? 'long' : undefined}>
            <dt>
              <Text>{name}</Text>
            </dt>
            <dd className={codeName.test(name) ? 'code' : undefined}>
              <Value value={field} depth={depth + 1} />
            </dd>
          </div>
        ))}
    </dl>
  );
}
