import { z } from 'zod';

/** W3C trace context. Its keys are also the names of its HTTP headers, CloudEvents attributes and MCP `_meta`. */
export const Trace = z.object({ traceparent: z.string(), tracestate: z.string().optional() });
export type Trace = z.infer<typeof Trace>;

const parentPattern = /^(?!ff)([\da-f]{2})-((?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16})-([\da-f]{2})(-.*)?$/;
const memberPattern = /^[a-z\d][a-z\d_*/@-]{0,255}=[\x20-\x2b\x2d-\x3c\x3e-\x7e]{1,256}$/;
const membersMax = 32;
/** As much as the specification asks everyone to pass on. */
const stateLengthMax = 512;

/** Never an error: a bad `traceparent` gives no trace, and a bad `tracestate` is left out. */
export function readTrace({ traceparent, tracestate }: Readonly<Record<string, unknown>> = {}): Trace | null {
  const [, version, ids, flags = '', rest] =
    (typeof traceparent === 'string' && parentPattern.exec(traceparent.trim())) || [];
  if (!ids || (version === '00' && rest)) return null;
  // Of a later version, only the ids and the sampled flag have a known meaning.
  const parent = `00-${ids}-${version === '00' ? flags : `0${Number.parseInt(flags, 16) & 1}`}`;
  const state = typeof tracestate === 'string' && readState(tracestate);
  return state ? { traceparent: parent, tracestate: state } : { traceparent: parent };
}

function readState(text: string): string {
  const members = text.split(',').flatMap((member) => member.trim() || []);
  if (members.length > membersMax || !members.every((member) => memberPattern.test(member))) return '';
  if (new Set(members.map((member) => member.split('=')[0])).size < members.length) return '';
  // Whole members go: long ones first, and then from the end.
  while (members.join().length > stateLengthMax) {
    const long = members.findLastIndex((member) => member.length > 128);
    members.splice(long === -1 ? members.length - 1 : long, 1);
  }
  return members.join();
}
