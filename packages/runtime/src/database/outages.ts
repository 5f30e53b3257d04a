import { asOutage } from '@secondkey/async';
import type { Database, Queryable } from './database.ts';

/** SQLSTATE classes that blame the values: bad data, a broken constraint, or too large for an index. */
const refusedValues = /^(22|23|54)\w{3}$/;

function blame(error: { code?: string }): never {
  throw refusedValues.test(error.code ?? '') ? error : asOutage(error);
}

const marking = (session: Queryable): Queryable => ({
  query: <Row>(sql: string, params?: readonly unknown[]) => session.query<Row>(sql, params).catch(blame),
  script: (sql) => session.script(sql).catch(blame),
});

/** The same database, with every failure marked as an outage unless it is of the values or of the caller's code. */
export function markingOutages(db: Database): Database {
  return {
    ...db,
    ...marking(db),
    transaction(work) {
      let ofWork: unknown;
      return db
        .transaction((transaction) =>
          work(marking(transaction)).catch((error: unknown) => {
            throw (ofWork = error);
          }),
        )
        .catch((error) => (error === ofWork ? Promise.reject(error) : blame(error)));
    },
  };
}
