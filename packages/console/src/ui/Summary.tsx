import { Text } from './Text.tsx';

/** A tool with no summary of its own gets its name and raw arguments, which make a poor headline. */
export function Summary({ tool, text }: { tool: string; text: string }) {
  if (!text.startsWith(`${tool} {`)) return <Text>{text}</Text>;
  return (
    <span className="raw-summary">
      {tool}{' '}
      <code>
        <Text>{text.slice(tool.length + 1)}</Text>
      </code>
    </span>
  );
}
