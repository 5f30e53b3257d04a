// An MCP server's resources and prompts are pinned, judged and logged as tools whose call reads them.
import { explainIssues, type JsonObject, Material, uriLengthMax } from '@secondkey/protocol';
import { type Definition, pin } from './lock.ts';

/** One that a server lists, as the lock file can hold it. Throws if it cannot. */
export function pinMaterial(as: Material['as'], listed: Record<string, unknown>): Definition {
  const parsed = Material.safeParse({ ...listed, as });
  if (!parsed.success) throw new Error(explainIssues(parsed.error));
  const material = parsed.data;
  const name = material.as === 'resource' ? material.uri : material.name;
  const { title, description } = listed;
  return pin({ name, title, description, inputSchema: argsOf(material) }, material);
}

function argsOf(material: Material): JsonObject {
  const closed = { type: 'object', additionalProperties: false };
  if (material.as === 'prompt') {
    const { arguments: all = [] } = material;
    return {
      ...closed,
      properties: Object.fromEntries(all.map(({ name }) => [name, { type: 'string' }])),
      required: all.filter(({ required }) => required).map(({ name }) => name),
    };
  }
  const limit =
    material.as === 'resource'
      ? { const: material.uri }
      : { maxLength: uriLengthMax, pattern: patternOf(material.uriTemplate) };
  return { ...closed, properties: { uri: { type: 'string', ...limit } }, required: ['uri'] };
}

/** What an expression of RFC 6570 can expand to, by its operator. */
const expansions: Record<string, string> = {
  '+': '.*',
  '#': '(#.*)?',
  '/': '(/[^?#]*)?',
  '?': '(\\?[^#]*)?',
  '&': '(&[^#]*)?',
};

function patternOf(template: string): string {
  const pieces = template.split(/\{([^{}]*)\}/).map((piece, index) =>
    // The odd ones stood in braces.
    index % 2 ? (expansions[piece.charAt(0)] ?? '[^/?#]*') : piece.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'),
  );
  return `^${pieces.join('')}$`;
}

/** Why a URI that fits a template may not be read through it. `listed` has those of the server's own resources. */
export function uriProblem(uri: string, listed: ReadonlySet<string>): string | undefined {
  const plain = uri.replace(/%([0-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  // A server would resolve these, and so read what the template and the rules never saw.
  if (/[/\\:=]\.\.?([/\\?#]|$)|\p{Cc}|^ | $/u.test(plain))
    return 'uri: must have no . or .. segment, no control character and no space at an end';
  const forms = [uri, plain, URL.canParse(uri) ? new URL(uri).href : uri];
  if (forms.some((form) => listed.has(form)))
    return 'uri: is a resource that the server lists, so the policy must admit it by its own name';
}
