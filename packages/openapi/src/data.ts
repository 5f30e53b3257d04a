// The JSON value that a file of an OpenAPI document spells.
import { CORE_SCHEMA, defineScalarTag, loadAll, mergeTag, omapTag, pairsTag, setTag } from 'js-yaml';

const depthMax = 256;
/** What aliases may add to a file, in characters: this much, and a multiple of its own length. */
const growth = { fixed: 4 * 2 ** 20, times: 8 };

const asText = (name: string) =>
  defineScalarTag(`tag:yaml.org,2002:${name}`, { resolve: (source) => source, identify: () => false });
const schema = CORE_SCHEMA.withTags(
  mergeTag,
  omapTag,
  pairsTag,
  setTag,
  asText('timestamp'),
  asText('binary'),
);

export function parseData(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // Several times as fast as the policy's parser, which counts at 100 MiB.
    const room = growth.fixed + growth.times * text.length;
    const documents = loadAll(text, { schema, maxDepth: depthMax, maxTotalMergeKeys: room / 8 });
    const [value, ...others] = documents.filter((each) => each !== null);
    if (others.length > 0) throw new Error('it holds more than one YAML document');
    return spelledOut(value, room);
  }
}

/** An alias shares its anchor's value, so a few lines can stand for more than any memory holds. */
function spelledOut(shared: unknown, room: number): unknown {
  function copy(value: unknown, depth: number): unknown {
    room -= typeof value === 'string' ? value.length + 4 : 4;
    if (room < 0) throw new Error('its aliases repeat too much. Use $ref in their place');
    if (depth > depthMax)
      throw new Error(`an anchor holds itself, or is nested over ${depthMax} levels deep`);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => copy(item, depth + 1));
    return Object.fromEntries(
      Object.entries(value).map((field) => field.map((each) => copy(each, depth + 1))),
    );
  }
  return copy(shared, 0);
}
