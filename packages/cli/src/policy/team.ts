// A team's policy for coding agents is the one developer's, with other people in its seats.

/** What may change another system. A command that nobody can read may be one of those in disguise. */
const atADistance = ['destroys', 'remote-change', 'network', 'unknown'];

const heading = `# A team's policy for coding agents. An agent's owner decides its routine work, and another person with the
# role developer decides what may change another system. See docs/owners.md.`;

const ending = `
rules:
  # Otherwise whoever holds its token could approve its calls as the second person.
  - id: unowned
    when: "!has(agent.owner)"
    verdict: block
    reason: this agent has no owner. Run secondkey login, or ask an admin to give it one

defaults:
  reviewers: [agent.owner]
`;

export function teamPolicy(shipped: string): string {
  const changes: [RegExp, string][] = [
    [/^#.*/, heading],
    [/^ *# For one developer.*\n *editorMayApprove:.*\n/m, ''],
    ...atADistance.map((id): [RegExp, string] => [
      new RegExp(`^( *)- id: ${id}\\n(\\1  .*\\n)+`, 'm'),
      '$&$1  reviewers: [developer]\n',
    ]),
    [/\ndefaults:\n *reviewers:.*\n/, ending],
  ];
  return changes.reduce((text, [part, replacement]) => {
    if (!part.test(text)) throw new Error(`the shipped policy has no part like ${part.source}`);
    return text.replace(part, replacement);
  }, shipped);
}
