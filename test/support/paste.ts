import { isMap, isSeq, parse, parseDocument } from 'yaml';

/** Does to a policy what the output of `policy suggest` tells a person to do, at the very place that it names. */
export function paste(policy: string, printed: string): string {
  const written = parseDocument(policy);
  const steps =
    /^# (?:Add to|In) (?:the rules of (".*?")|the file's own rules)(?:, .* of (".*"), .*)?:\n((?: .*\n?)+)/gm;
  for (const [step, tool, id, lines = ''] of printed.matchAll(steps)) {
    const path = tool ? ['tools', JSON.parse(tool), 'rules'] : ['rules'];
    if (!written.hasIn(path)) written.setIn(path, written.createNode([]));
    const rules = written.getIn(path);
    if (!isSeq(rules)) throw new Error(`No list is written there: ${step}`);
    if (!id) {
      rules.add(written.createNode(parse(lines)[0]));
      continue;
    }
    const rule = rules.items.find((each) => isMap(each) && each.get('id') === JSON.parse(id));
    if (!isMap(rule)) throw new Error(`No such rule is written there: ${step}`);
    if (rule.flow && lines.includes('when: |')) throw new Error(`A block cannot go inside braces: ${step}`);
    rule.delete('when');
    rule.set('when', parse(lines).when);
  }
  return written.toString();
}
