// Reading libpg-query's tree, in which a node is an object with one key: its type.
import type { Node, RangeVar } from 'libpg-query';
import type { Table } from './part.ts';

type KeysOf<Union> = Union extends unknown ? keyof Union : never;
export type NodeType = KeysOf<Node>;
export type Body<Type extends NodeType> = Extract<Node, Record<Type, unknown>>[Type];

export const typeOf = (node: Node) => Object.keys(node)[0] as NodeType;

export const bodyOf = <Type extends NodeType>(type: Type, node?: Node) =>
  (node as Partial<Record<Type, Body<Type>>> | undefined)?.[type];

export const bodiesOf = <Type extends NodeType>(type: Type, nodes: Node[] = []) =>
  nodes.map((node) => bodyOf(type, node)).filter((body) => body !== undefined);

export const namesOf = (nodes?: Node[]) => bodiesOf('String', nodes).map(({ sval = '' }) => sval);

export const tableOf = ({ schemaname: schema, relname: name = '' }: RangeVar = {}): Table => ({
  ...(schema && { schema }),
  name,
});

/** With quotes where they matter, so that `"app.purge"` cannot pass for `app.purge`. */
export const qualified = (names: string[]) =>
  names.map((name) => (/[."]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name)).join('.');
