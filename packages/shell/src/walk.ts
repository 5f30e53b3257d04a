// Follows the shell's grammar: what may run, in which folder and with which variables.
import type { AndOr, Case, CompoundList, For, If, Pipeline, Statement, TestExpression, While } from 'unbash';
import { checkVariable } from './environment.ts';
import { assignedIn, expandText, expandWord, followInside } from './expand.ts';
import { cost, type Running, type Scan } from './scan.ts';
import { redirect, runSimple } from './simple.ts';
import { after, either, type Flow, type Input, isNumber, join, type State, withVariable } from './state.ts';
import { mark } from './word.ts';

type Node = Statement['command'] | CompoundList;

export class Walk {
  readonly #scan: Scan;
  readonly #source: string;
  /** Every state in which a `break` or `continue` has left a loop's body. */
  #leaving: State | undefined;

  constructor(scan: Scan, source: string) {
    this.#scan = scan;
    this.#source = source;
  }

  /** Only a lone command is sure to get the whole input. */
  list({ commands }: Pick<CompoundList, 'commands'>, state: State, input?: Input): Flow {
    const isLone = commands.length === 1;
    let flow = either(state);
    for (const { command, background } of commands) {
      state = after(flow, state);
      flow = this.#node(command, state, isLone ? input : undefined);
      if (background) flow = either(state);
    }
    return isLone ? flow : { ...flow, prints: undefined };
  }

  #node(node: Node, state: State, input?: Input): Flow {
    this.#scan.spend(cost.word);
    switch (node.type) {
      case 'Command': {
        const running = this.#begin(node, state);
        const flow = runSimple(running, node, input);
        if (['break', 'continue'].includes(running.part.name)) this.#leaving = join(this.#leaving, state);
        return flow;
      }
      case 'CompoundList':
        return this.list(node, state, input);
      case 'BraceGroup':
        return this.list(node.body, state, input);
      case 'Subshell':
        return either(state, this.list(node.body, state, input).prints);
      case 'Redirected': {
        const redirected = redirect(this.#begin(node, state), node.redirects, input);
        const { ok, failed } = this.#scan.fed(redirected.input !== undefined, () =>
          this.#node(node.command, state, redirected.input),
        );
        return { ok, failed: join(state, failed) };
      }
      case 'Pipeline':
        return this.#pipeline(node, state, input);
      case 'AndOr':
        return this.#andOr(node, state);
      case 'If':
        return this.#if(node, state);
      case 'Case':
        return this.#case(node, state);
      case 'For':
        return this.#for(node, state);
      case 'While':
        return this.#while(node, state, input);
      case 'ArithmeticCommand':
        return either(this.#calculate(this.#begin(node, state), `(${node.body})`, node));
      case 'ArithmeticFor': {
        const running = this.#begin(node, state);
        const start = this.#source.slice(node.pos, node.body.pos);
        const head = start.slice(start.indexOf('(('), start.lastIndexOf('))'));
        for (const each of [node.initialize, node.test, node.update]) if (each) followInside(running, each);
        return this.#loop(this.#calculate(running, head), (entry) => {
          const out = after(this.list(node.body, entry), entry);
          // The body may have put something else in a counter.
          return this.#calculate(this.#begin(node, out), head.replace(/^[^;]*/, ''));
        });
      }
      case 'TestCommand':
        this.#test(this.#begin(node, state), node.expression);
        return either(state);
      case 'Function':
      case 'Coproc':
      case 'Select':
        this.#begin(node, state).doubt(
          `it ${node.type === 'Function' ? 'defines a function' : 'is not followed'}`,
        );
        this.#node(node.body, state);
        return either(state);
    }
  }

  #begin({ pos, end }: { pos: number; end: number }, state: State): Running {
    return this.#scan.begin(this.#source.slice(pos, end), state);
  }

  #pipeline({ prefixes, commands }: Pipeline, state: State, input: Input): Flow {
    let flow = either(state);
    for (const command of commands) {
      flow = this.#scan.fed(command !== commands[0], () => this.#node(command, state, input));
      input = flow.prints && { lines: flow.prints };
    }
    // Whether the last command runs in this shell depends on which shell it is.
    if (commands.length > 1) return either(join(state, after(flow, state)), flow.prints);
    return prefixes.some(({ type }) => type === 'Negation') ? either(after(flow, state)) : flow;
  }

  #andOr({ commands: [first, ...rest], operators }: AndOr, state: State): Flow {
    let { ok, failed } = first ? this.#node(first, state) : either(state);
    for (const [index, command] of rest.entries()) {
      const isAnd = operators[index] === '&&';
      const next = this.#node(command, (isAnd ? ok : failed) ?? after({ ok, failed }, state));
      [ok, failed] = isAnd ? [next.ok, join(failed, next.failed)] : [join(ok, next.ok), next.failed];
    }
    return { ok, failed };
  }

  #if(node: If, state: State): Flow {
    let out: State | undefined;
    for (const branch of [node, ...node.elif]) {
      const { ok = state, failed = state } = this.list(branch.clause, state);
      out = join(out, after(this.list(branch.then, ok), ok));
      state = failed;
    }
    return either(join(node.else ? after(this.list(node.else, state), state) : state, out));
  }

  /** A branch can fall through to the next. */
  #case(node: Case, state: State): Flow {
    const running = this.#begin(node, state);
    expandText(running, node.word);
    for (const { pattern, body } of node.items) {
      for (const word of pattern) followInside(running, word);
      state = join(state, after(this.list(body, state), state));
    }
    return either(state);
  }

  #for(node: For, state: State): Flow {
    const running = this.#begin(node, state);
    const name = node.name.value;
    checkVariable(running, name);
    const words = node.wordlist?.flatMap((word) => expandWord(running, word)) ?? [mark.unknown];
    return this.#each(name, words.length > 0 ? words : [mark.unknown], node.body, state);
  }

  #each(name: string, words: string[], body: CompoundList, state: State): Flow {
    const first = withVariable(state, name, undefined);
    return this.#loop(first, (entry) =>
      words.reduce((before, word) => {
        const given = withVariable(before, name, word.replaceAll(mark.loose, mark.unknown));
        return join(before, after(this.list(body, given), given));
      }, entry),
    );
  }

  #while({ kind, clause, body }: While, state: State, input: Input): Flow {
    const test = this.#source.slice(clause.pos, clause.end);
    const [, name] = /^(?:IFS= +)?read +(?:-r +)?([a-z]\w*)[\s;]*$/.exec(test) ?? [];
    if (name && kind === 'while' && typeof input === 'object' && 'lines' in input) {
      checkVariable(this.#begin(clause, state), name);
      return this.#each(name, input.lines, body, state);
    }
    return this.#loop(state, (entry) => {
      const tested = after(this.list(clause, entry), entry);
      return join(tested, after(this.list(body, tested), tested));
    });
  }

  /** Follows a body again until a further round could teach nothing new. Only the last round's parts are kept. */
  #loop(state: State, round: (entry: State) => State): Flow {
    const { parts } = this.#scan;
    const [count, outer] = [parts.length, this.#leaving];
    for (;;) {
      this.#leaving = undefined;
      const out = round(state);
      const next = join(join(state, out), this.#leaving);
      if (next === state) break;
      [state, parts.length] = [next, count];
    }
    // `break 2` leaves the outer loop too.
    this.#leaving = join(outer, this.#leaving);
    return either(state);
  }

  #calculate(running: Running, text: string, node?: Node): State {
    return assignedIn(running, text, node).reduce((state, name) => {
      checkVariable(running, name);
      return withVariable(state, name, mark.digits);
    }, running.state);
  }

  #test(running: Running, test: TestExpression): void {
    switch (test.type) {
      case 'TestUnary': {
        const operand = expandText(running, test.operand);
        if (test.operator === '-v' || test.operator === '-R')
          running.doubt('it evaluates the name of a variable');
        if (test.operator !== '-n' && test.operator !== '-z') running.touch('lists', operand);
        return;
      }
      case 'TestBinary': {
        const sides = [test.left, test.right].map((side) => expandText(running, side));
        if (/^-(eq|ne|[lg][te])$/.test(test.operator) && !sides.every(isNumber))
          running.doubt('its arithmetic cannot be worked out');
        return;
      }
      case 'TestLogical':
        return test.operands.forEach((operand) => this.#test(running, operand));
      case 'TestNot':
        return this.#test(running, test.operand);
      case 'TestGroup':
        return this.#test(running, test.expression);
    }
  }
}
