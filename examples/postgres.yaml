# An agent that works on a Postgres database. Reads run, a guarded table asks, changes ask with their count, and dropping
# or truncating is blocked.
version: 1

databases:
  app:
    read: ${APP_READ_URL} # a role that can only SELECT
    write: ${APP_WRITE_URL} # only the executor needs this one

constants:
  # Without their schemas. The last four hold sample values of every column.
  guardedTables: [salaries, api_keys, pg_statistic, pg_stats, pg_stats_ext, pg_stats_ext_exprs]
  guardedColumns: [customers.ssn, users.password_hash]
  changes: [insert, update, delete, merge]

# Your own functions and types that an agent may use. Any other makes a statement unknown.
sqlFunctions: []

tools:
  execute_sql:
    description: Run SQL on the application's Postgres database. Send one change at a time, so that its rows can be counted
    risk: write
    args:
      type: object
      properties:
        sql: { type: string, minLength: 1 }
      required: [sql]
      additionalProperties: false
    summary: "{sql} (rows to change: {facts.plan.rows})"
    parts: sql(args.sql)
    readsWhen: parts.all(p, !p.unknown && p.name in ["select", "explain"])
    facts:
      plan: { database: app, preview: args.sql }
    # An approval stands if the same statement would now change fewer rows.
    mayChange: >-
      facts.plan.rows != null && seen.plan.rows != null && facts.plan.rows <= seen.plan.rows
      && facts.plan.tables == seen.plan.tables && facts.plan.columns == seen.plan.columns
      && facts.plan.leavesOut == seen.plan.leavesOut
    run:
      postgres: { database: app, sql: args.sql, rowsMax: facts.plan.rows }
    rules:
      - id: destroys
        when: parts.exists(p, p.destroys)
        verdict: block
        reason: an agent may not drop or truncate
      - id: guarded # the preview has what is behind a view or a *
        when: >-
          facts.plan.tables.exists(t, t in constants.guardedTables)
          || facts.plan.columns.exists(c, c in constants.guardedColumns)
        verdict: ask
        reason: it touches a guarded table or column
      - id: every-row
        when: parts.exists(p, p.lacksWhere)
        verdict: ask
        reason: no WHERE narrows the change
      # Whether a count fails can depend on the values in a row, so on guarded data a block would tell the agent of them.
      - id: uncounted
        when: >-
          facts.plan.rows == null && parts.exists(p, p.name in constants.changes)
          && !(facts.plan.doubt.startsWith("counting ") && (
          facts.plan.tables.exists(t, t in constants.guardedTables)
          || facts.plan.columns.exists(c, c in constants.guardedColumns)))
        verdict: block
        reason: >-
          its rows cannot be counted, so it would be rolled back. Send one plain INSERT, UPDATE or DELETE at a time,
          or ask a person to make the change
      - id: unknown
        when: facts.plan.rows == null && !parts.exists(p, p.name in constants.changes)
        verdict: ask
        reason: what it would do is not known, so it is rolled back if it changes any row
      - id: changes
        when: parts.exists(p, p.name in constants.changes)
        verdict: ask
        reason: it changes data

defaults:
  reviewers: [dba]
  expiresIn: 4h
