import { Time } from '@secondkey/protocol';

export interface Entry {
  seq: number;
  time: string;
  prev: string;
  statement: string;
}

/** The `prev` of the first entry. */
export const noEntry = '0'.repeat(64);

/** RFC 8785: the keys are in order, and no value can hold anything that needs an escape. */
export function formatEntry({ prev, seq, statement, time }: Entry): string {
  return `{"prev":"${prev}","seq":${seq},"statement":"${statement}","time":"${time}","version":1}`;
}

const spelling =
  /^\{"prev":"([0-9a-f]{64})","seq":(0|[1-9]\d{0,14}),"statement":"([\w.-]+)","time":"([^"]+)","version":1\}$/;

/** Undefined for anything but the one spelling of an entry. */
export function parseEntry(text: string): Entry | undefined {
  const [, prev = '', seq, statement = '', time = ''] = spelling.exec(text) ?? [];
  return Time.safeParse(time).success ? { seq: Number(seq), time, prev, statement } : undefined;
}
