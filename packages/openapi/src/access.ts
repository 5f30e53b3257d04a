// Where the API is and how to sign in to it, as variables.
import type { JsonObject } from '@secondkey/protocol';
import type { OpenAPIV3 } from 'openapi-types';
import { type Description, follow, LeftOut } from './description.ts';
import { plainName, unusedName, variableName } from './words.ts';

type Scheme = OpenAPIV3.SecuritySchemeObject | { type: 'mutualTLS' };

export class Access {
  /** What each variable is for. */
  readonly variables = new Map<string, string>();
  readonly credentials = new Map<string, JsonObject>();
  readonly #description: Description;
  readonly #prefix: string;
  readonly #bases = new Map<string, string>();

  constructor(description: Description) {
    this.#description = description;
    const [word = 'API'] =
      /[A-Za-z][A-Za-z\d]*/.exec(String(description.info?.title).replace(/^(the|swagger) /i, '')) ?? [];
    // The gate's own settings are not for a document to choose.
    this.#prefix = /^(secondkey|aws|undefined)$/i.test(word) ? 'API' : word.toUpperCase();
    this.baseOf(description.servers);
  }

  /** What stands before a path. */
  baseOf([server]: OpenAPIV3.ServerObject[] = []): string {
    const url = String(server?.url ?? '').replace(
      /\{([^}]+)\}/g,
      (whole, name: string) => server?.variables?.[name]?.default ?? whole,
    );
    const name =
      this.#bases.get(url) ?? unusedName(`${this.#prefix}_URL`, (each) => this.variables.has(each));
    this.#bases.set(url, name);
    const example = URL.canParse(url) ? `, such as ${url}` : url.length > 1 ? `, ending in ${url}` : '';
    return this.#variable(name, `The API's address${example}`);
  }

  /** The name of the credentials that meet one of these requirements, if there is any. */
  credentialsFor(requirements: OpenAPIV3.SecurityRequirementObject[] = []): string | undefined {
    const options = requirements.filter((each) => Object.keys(each).length > 0);
    // A token that the gate can renew beats one that somebody has to paste in.
    const isRenewable = (name: string) => Object(this.#scheme(name)).flows?.clientCredentials !== undefined;
    const chosen = options.find((each) => Object.keys(each).some(isRenewable)) ?? options[0];
    if (!chosen) return undefined;

    const entry: Record<string, JsonObject> = {};
    for (const [name, scopes] of Object.entries(chosen))
      for (const [key, part] of Object.entries(this.#entryFor(name, scopes)))
        entry[key] = { ...entry[key], ...part };
    const [known] =
      [...this.credentials].find(([, other]) => JSON.stringify(other) === JSON.stringify(entry)) ?? [];
    const name =
      known ?? unusedName(plainName(Object.keys(chosen).join('_')), (each) => this.credentials.has(each));
    this.credentials.set(name, entry);
    return name;
  }

  #scheme(name: string): Scheme | undefined {
    return follow<Scheme | undefined>(
      this.#description,
      this.#description.components?.securitySchemes?.[name],
    );
  }

  #variable(name: string, meaning: string): string {
    this.variables.set(name, meaning);
    return `\${${name}}`;
  }

  #entryFor(name: string, scopes: string[]): Record<string, JsonObject> {
    const scheme = this.#scheme(name);
    if (!scheme) throw new LeftOut(`its security scheme ${name} is not in the document`);
    const isOnly = Object.keys(this.#description.components?.securitySchemes ?? {}).length === 1;
    const variable = (what: string, meaning: string) =>
      this.#variable(variableName(this.#prefix, isOnly ? '' : name, what), meaning);
    const bearer = () => ({ headers: { Authorization: `Bearer ${variable('token', 'An access token')}` } });

    switch (scheme.type) {
      case 'mutualTLS':
        return {
          tls: {
            cert: variable('cert', 'A client certificate, as PEM'),
            key: variable('cert_key', 'Its private key, as PEM'),
          },
        };
      case 'apiKey': {
        const key = variable('key', `The whole value of the ${scheme.in} ${scheme.name}`);
        if (scheme.in === 'cookie') return { headers: { Cookie: `${scheme.name}=${key}` } };
        return { [scheme.in === 'query' ? 'query' : 'headers']: { [scheme.name]: key } };
      }
      case 'http':
        if (/^basic$/i.test(scheme.scheme))
          return {
            basic: {
              username: variable('username', 'A user name'),
              password: variable('password', 'Its password'),
            },
          };
        if (/^bearer$/i.test(scheme.scheme)) return bearer();
        if (/^(digest|negotiate|ntlm|hoba|mutual|scram.*)$/i.test(scheme.scheme))
          throw new LeftOut(`it needs ${scheme.scheme} authentication`);
        return { headers: { Authorization: `${scheme.scheme} ${variable('token', 'An access token')}` } };
      case 'oauth2': {
        const flow = scheme.flows?.clientCredentials;
        if (!flow) return bearer();
        return {
          oauth2: {
            tokenUrl: /^https?:\/\/[^${}\s#]+$/.test(flow.tokenUrl)
              ? flow.tokenUrl
              : variable('token_url', `The token endpoint, ${flow.tokenUrl}`),
            clientId: variable('client_id', "The OAuth client's id"),
            clientSecret: variable('client_secret', 'Its secret'),
            ...(scopes.length > 0 && { scope: scopes.join(' ') }),
          },
        };
      }
      default:
        return bearer();
    }
  }
}
