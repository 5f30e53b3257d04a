export { analyseSql, type Statement } from './analyse.ts';
export { InvalidSql, limits, tokensOf } from './parse.ts';
export { type Change, changesIn, type Counting, countingOf } from './preview/counting.ts';
export { mentionsIn } from './preview/mentions.ts';
export { Column, type SqlPart, type Table } from './part.ts';
