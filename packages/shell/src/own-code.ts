// One approval covers all the code that an agent writes, so code that speaks of a secret or of harm is kept out of it.
// It goes by words. That stops an agent that means no harm, and only a sandbox stops one that does.

const destroying =
  /\b(drop\s+(table|column|database|schema)|truncate\s+table|delete\s+from|update\s+\w+\s+set\s+\w+(?=\s*=)|(drop|delete|destroy)_?(all|many|database)|flush(all|db))\b|\.all\(\)\.delete\(/i;

export const codeDestroys = (code: string) => destroying.test(code);

/** A field or a shell variable that is read, and neither set nor called. */
const secretSetting =
  /(\.|\$\{?)\w{0,40}(secret(_?key)?|password|api_?key|_token|database_?ur[il])\b(?!\s?(\(|=[^=]))/i;

export const readsSecretSetting = (code: string) => secretSetting.test(code);

const secretSource =
  /\benvironb?\b(?!\.setdefault|\[[^\]]{0,80}\]\s?=[^=])|getenv|printenv|dotenv|\bENV\b|\.(env|pem|ssh|aws|tfstate)\b|(credentials|secrets)\.(json|ya?ml|toml)/;
const actsFar =
  /\bgit\W{1,4}(push|reset|clean|checkout|restore)\b|\brm -\w*r|\b(kubectl|helm|terraform|aws|boto3|gcloud|gh|psql|ssh|scp|rsync|deploy|publish)\b/;

/** A script that is not is known by its path, so a person is asked about it by name. */
export const isRoutine = (script: string) =>
  ![destroying, secretSetting, secretSource, actsFar].some((pattern) => pattern.test(script));
