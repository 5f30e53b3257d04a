import { type JsonObject, showHidden } from '@secondkey/protocol';
import { Document, isScalar, visit } from 'yaml';

const flowLengthMax = 90;

export const comment = (text: string) => `# ${showHidden(text)}`.trimEnd();

/** As a person would lay it out: whatever is small stays on one line. */
export function toYaml(value: JsonObject, indent = ''): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_key, node, ancestors) {
      const isFlat = node.items.every((item) => isScalar(item) || isScalar(Object(item).value));
      const text = JSON.stringify(node);
      // Braces would need quotes there.
      node.flow =
        isFlat && ancestors.length > 1 && text.length <= flowLengthMax && !/[{?]/.test(text.slice(1));
    },
  });
  return document.toString({ lineWidth: 0, blockQuote: false }).replace(/^(?=.)/gm, indent);
}
