import type { Place } from '@secondkey/config/files';
import { canonicalJson, type JsonObject, type Payload, shorten, showHidden } from '@secondkey/protocol';
import { usesOf } from './cel/uses.ts';
import { fieldOf, itemOf, noSuchField, type Shape } from './shape.ts';
import {
  argumentOf,
  checkArguments,
  fillVariables,
  parseTemplate,
  type Template,
  valuesOf,
} from './template.ts';

const summaryLengthMax = 300;
/** One long argument must not push the others out of sight. */
const valueLengthMax = 100;

export interface Summary extends Template {
  /** The placeholders that stand for facts, which no argument can then fill. */
  facts: readonly string[];
}

type Call = Pick<Payload, 'tool' | 'args'>;

/** A summary is shown and stored, so it reads no variables: `${amount}` is a dollar sign and an argument. */
export function compileSummary(text: string, shapes: Record<'args' | 'facts', Shape>, place: Place): Summary {
  const parts = parseTemplate(text, place).parts.flatMap<Template['parts'][number]>((part) =>
    part.kind === 'variable'
      ? [
          { kind: 'text', value: '$' },
          { kind: 'argument', value: part.value },
        ]
      : part,
  );
  const template = { parts, place };
  const lists = ({ properties }: Shape) => Object.keys(properties ?? {});
  const mayNameFacts = lists(shapes.facts).length > 0 && !lists(shapes.args).includes('facts');
  const facts = valuesOf(template, 'argument').filter((name) => mayNameFacts && name.startsWith('facts.'));
  for (const name of facts) {
    const path = name.split('.').slice(1);
    checkFact(path, shapes.facts, place);
    usesOf(shapes.facts).push(path);
  }
  checkArguments(template, shapes.args, facts);
  return { ...template, facts };
}

function checkFact(path: string[], facts: Shape, place: Place): void {
  let [owner, shape] = ['facts', facts];
  for (const step of path) {
    const field = shape.type === 'array' && /^\d+$/.test(step) ? itemOf(shape) : fieldOf(shape, step);
    if (!field) throw place.error(noSuchField(owner, shape, step));
    [owner, shape] = [`${owner}.${step}`, field];
  }
}

export function summarise(template: Summary | undefined, { tool, args }: Call, facts: JsonObject): string {
  const text = template && fill(template, args, facts, valueLengthMax);
  return shorten(text ?? `${tool} ${canonicalJson(args)}`, summaryLengthMax);
}

/** Whether a notice, which has the summary and nothing else of a call, shows all of its arguments as they are. */
export function showsWhole(template: Summary | undefined, { tool, args }: Call, facts: JsonObject): boolean {
  const summary = summarise(template, { tool, args }, facts);
  // A notice takes this for the summary of a tool with no template, and gives only the tool's name.
  if (!template || summary.startsWith(`${tool} {`)) return Object.keys(args).length === 0;
  const paths = valuesOf(template, 'argument')
    .filter((name) => !template.facts.includes(name))
    .map((name) => (Object.hasOwn(args, name) ? [name] : name.split('.')));
  // An escape cannot be told from its spelling there.
  const isPlain = showHidden(summary) === summary;
  return isPlain && summary === fill(template, args, facts, Infinity) && reachesAll(paths, args);
}

function reachesAll(paths: string[][], fields: object): boolean {
  return Object.entries(fields).every(([key, value]: [string, unknown]) => {
    const onward = paths.flatMap(([first, ...rest]) => (first === key ? [rest] : []));
    if (onward.some(({ length }) => length === 0)) return true;
    return onward.length > 0 && typeof value === 'object' && value !== null && reachesAll(onward, value);
  });
}

const fill = (template: Summary, args: JsonObject, facts: JsonObject, lengthMax: number) =>
  fillVariables(template, {}, (name) =>
    shorten(show(argumentOf(template.facts.includes(name) ? { facts } : args, name)), lengthMax),
  );

function show(value: unknown): string {
  if (value === undefined) return '(none)';
  return typeof value === 'string' ? value : canonicalJson(value);
}
