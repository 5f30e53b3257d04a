import { Secondkey } from '@secondkey/sdk';
import { CliError } from '../errors.ts';

export function connect(): Secondkey {
  const { SECONDKEY_URL: url, SECONDKEY_TOKEN: token } = process.env;
  if (url && token) return new Secondkey({ url, token });
  throw new CliError(
    "The hook needs SECONDKEY_URL and an agent's SECONDKEY_TOKEN, in the environment or in --dotenv FILE. " +
      'Make an agent with: secondkey principals add claude-code --kind agent',
  );
}
