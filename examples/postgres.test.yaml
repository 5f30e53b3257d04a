# yaml-language-server: $schema=../schemas/policy-tests.json
cases:
  - name: a read runs
    tool: execute_sql
    args: { sql: "select id from orders where note = 'drop off at door'" }
    facts: { plan: { rows: 0, tables: [orders], columns: [orders.id, orders.note] } }
    expect: { verdict: allow }

  - name: a guarded table asks
    tool: execute_sql
    args: { sql: select count(*) from salaries }
    facts: { plan: { rows: 0, tables: [salaries] } }
    expect: { verdict: ask, rules: [guarded], reviewers: [dba] }

  - name: so does a view over a guarded column
    tool: execute_sql
    args: { sql: select code from contacts }
    facts: { plan: { rows: 0, tables: [contacts, customers], columns: [contacts.code, customers.ssn] } }
    expect: { verdict: ask, rules: [guarded] }

  - name: the other columns of that table may be read
    tool: execute_sql
    args: { sql: select name from customers }
    facts: { plan: { rows: 0, tables: [customers], columns: [customers.name] } }
    expect: { verdict: allow }

  - name: a change asks
    tool: execute_sql
    args: { sql: "delete from orders where status = 'stale'" }
    facts: { plan: { rows: 100, tables: [orders] } }
    expect: { verdict: ask, rules: [changes], reviewers: [dba] }

  - name: a change inside a SELECT is still a change
    tool: execute_sql
    args: { sql: with gone as (delete from orders returning id) select count(*) from gone }
    facts: { plan: { rows: 1000, tables: [orders] } }
    expect: { verdict: ask, rules: [every-row, changes] }

  - name: a function that is not listed asks
    tool: execute_sql
    args: { sql: select purge_stale() }
    facts: { plan: { rows: null, doubt: "it calls purge_stale(), which the policy does not list" } }
    expect: { verdict: ask, rules: [unknown] }

  - name: a change with no count would be rolled back, so nobody is asked
    tool: execute_sql
    args: { sql: delete from orders where id = 1; delete from orders where id = 2 }
    facts: { plan: { rows: null, tables: [orders] } }
    expect: { verdict: block, rules: [uncounted, changes] }

  - name: dropping is blocked, also behind a read
    tool: execute_sql
    args: { sql: select 1; drop table orders }
    facts: { plan: { rows: null, tables: [orders] } }
    expect: { verdict: block, rules: [destroys, unknown] }

  - name: truncating is blocked
    tool: execute_sql
    args: { sql: truncate orders }
    facts: { plan: { rows: null, tables: [orders] } }
    expect: { verdict: block, reason: an agent may not drop or truncate }

  - name: a mistyped column goes back to the agent
    tool: execute_sql
    args: { sql: "delete from orders where staus = 'stale'" }
    facts: { plan: { rows: null, refusal: column "staus" does not exist } }
    expect: { verdict: block, code: invalid_args }

  - name: nothing runs while the database cannot be asked
    tool: execute_sql
    args: { sql: select 1 }
    facts: unavailable
    expect: { verdict: block, code: facts_unavailable }
