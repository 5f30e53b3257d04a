// Lines as the hosts write them, less what a replay does not read. test/peers compares with the hosts' own.
const timeOf = (second) => new Date(Date.UTC(2026, 0) + second * 1000).toISOString();

export const jsonl = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

export const claude = (second, name, input, more) => ({
  type: 'assistant',
  timestamp: timeOf(second),
  sessionId: 'one',
  cwd: '/app',
  message: { role: 'assistant', content: [{ type: 'tool_use', id: `toolu_${second}`, name, input }] },
  ...more,
});

export const codex = (items, meta) =>
  [
    { type: 'session_meta', payload: { id: 'thread', cwd: '/app', ...meta } },
    ...items.map((item, index) => ({
      type: 'response_item',
      payload: { call_id: `call_${index}`, ...item },
    })),
  ].map((line, index) => ({ timestamp: timeOf(index), ...line }));
