import { randomHex } from '@secondkey/protocol';
import type { Account } from '../core/state.rules.ts';

const loanPrefix = 'sk2_loan_';

/** A call that its client has stopped is cancelled after the request has ended. */
const graceMs = 60_000;

/** Tokens with which this process calls its own API as an agent that holds none. They never leave it. */
export function createLoans() {
  const lent = new Map<string, Account>();
  return {
    lend(account: Account) {
      const token = loanPrefix + randomHex();
      lent.set(token, account);
      return { token, end: () => void setTimeout(() => lent.delete(token), graceMs).unref() };
    },
    /** The account as it was when the token was lent. */
    borrower: (token: string) => lent.get(token),
  };
}
