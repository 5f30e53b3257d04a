export { analyseSql, type Statement } from './analyse.ts';
export { InvalidSql, limits, tokensOf } from './parse.ts';
export { Column, type SqlPart, type Table } from './part.ts';
