// What a fault before the commit means. None leaves an effect, so none is unclear.
import { serverError } from '@secondkey/outbound/postgres';
import { shorten } from '@secondkey/protocol';
import { type Exchange, interrupted, unsent } from '../rules.ts';

const textLengthMax = 2000;
/** The SQLSTATEs with which a server ends a session, whatever its statement. */
const sessionEnded = /^(08|57P|25P0[34])/;
/** Those of a broken constraint, whose detail quotes columns that the statement did not name. */
const quotesRow = /^(23|44)/;

/** The executor's own reason not to go on. Its message is for the agent. */
export class Refusal extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

const refused = (error: string, result: object): Exchange => ({ ...interrupted, error, result, said: 'no' });

/** Until a session is open, a message may name a host or a role, and only its code is told. */
export function exchangeFor(error: unknown, isOpen = false): Exchange {
  if (error instanceof Refusal) return refused(error.code, { error: error.message });
  const said = serverError(error);
  if (said && isOpen && !sessionEnded.test(said.code ?? '')) {
    const { message, hint, code = '', position } = said;
    const detail = quotesRow.test(code) ? undefined : said.detail;
    const texts = Object.entries({ error: message, detail, hint, sqlState: code, position });
    const result = texts.flatMap(([name, text]) => (text ? [[name, shorten(text, textLengthMax)]] : []));
    return refused('sql_error', Object.fromEntries(result));
  }
  const { code = 'connection_lost' } = error as NodeJS.ErrnoException;
  if (code === 'timeout')
    return refused(code, { error: 'It was stopped and rolled back: its time had run out.' });
  return { ...unsent(said ? `sqlstate_${code}` : code), mayPass: code === 'connections_all_in_use' };
}
