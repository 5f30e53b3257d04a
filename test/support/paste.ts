import { parse, stringify } from 'yaml';

/** Does to a policy what the output of `policy suggest` tells a person to do. */
export function paste(policy: string, printed: string): string {
  const written = JSON.parse(JSON.stringify(parse(policy)));
  const steps =
    /^# (?:Add to|In) (?:the rules of (".*?")|the file's own rules)(?:, .* of (".*"), .*)?:\n((?: .*\n?)+)/gm;
  for (const [, tool, id, lines = ''] of printed.matchAll(steps)) {
    const rules = ((tool ? written.tools[JSON.parse(tool)] : written).rules ??= []);
    if (id)
      Object.assign(
        rules.find((rule: { id: string }) => rule.id === JSON.parse(id)),
        parse(lines),
      );
    else rules.push(...parse(lines));
  }
  return stringify(written);
}
