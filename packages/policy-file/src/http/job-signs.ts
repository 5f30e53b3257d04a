// What an answer says of a job, by the conventions of most APIs. A field can count against success from anywhere in
// the answer, and for it only from where a job's own status is kept.
import { isJsonObject } from '@secondkey/protocol';

/** `broken` has failed, perhaps after doing a part. `unreadable` says too little, or something that is not known. */
export type Reading = 'done' | 'running' | 'broken' | 'unreadable';

/**
 * A `blemish` is an error, or the failure of a part. A job that is running may yet get over it. A `standing`, such as
 * `active`, is that of a thing that the job has made, or else of a job that goes on.
 */
type Sign = 'failure' | 'progress' | 'blemish' | 'doubt' | 'standing' | 'success';

/** The job itself, something that it holds, or a record of what it did or made, which may say `pending` for ever. */
type Scope = 'own' | 'held' | 'record';

const oneOf = (words: string) => `(${words.trim().split(/\s+/).join('|')})`;
const whole = (pattern: string) => new RegExp(`^${pattern}$`);

// Names and words are matched in lowercase, and without their separators.
const noun = oneOf('job task operation execution run build batch export import query deployment stack');
const names = {
  wrapper: whole(`(.*${noun}(s|info|details?|status|state)?|data|result|properties|attributes|status|state)`),
  ownStatus: whole(`((.*${noun}|provisioning|result)?(status|state)|phase|outcome|conclusion)`),
  status: /(status|state|phase|stage|outcome|conclusion|result|resultcode|statusname)$/,
  /** A status can be a map or a list, as in `status: {code: 'FAILED'}`. */
  labelled: /(status|state|phase|stage|outcome|conclusion)$/,
  label: whole('(code|name|type|value|label|text|key|id)'),
  statusLabel: /(status|state)(code|text|label|value)$/,
  ended: whole('(is)?(done|finished|completed?)'),
  busy: whole('(is)?(running|pending|building|inprogress|processing|queued)'),
  fine: whole('(is|was)?(ok|success|successful|succeeded|passed)'),
  trouble: new RegExp(
    `error|exception|fail|timedout|^(err|fault|problems?)$|^(is|was)?${oneOf(
      'cancell?ed aborted rejected declined denied refused killed rolledback reverted invalid(?!at)',
    )}`,
  ),
  /** Only as a flag, since `timeout: 30` is a setting. */
  cutShort: whole('(is|was)?(timeout|expired|terminated|stopped|partial|incomplete)'),
  setting:
    /^(max|allow|ignore|continue|skip|on)|on(error|fail)|(policy|threshold|limit|tolerance|failover|failfast)$/,
  /** What the job was given, or what it once was. */
  past: /^(prev|old|initial)|^(input|params|parameters|options)$/,
  exit: /^((exit|return)(code|status)|rc)$/,
  code: /^(http)?(code|status|statuscode)$/,
  share: /^(progress|percent(age)?)(percent(age)?|completed?|done)?$/,
  remark: /(message|msg|detail|reason)$/,
};
const words = {
  success: whole(
    `(.*(state|status)|job|create|update)?${oneOf('success successful succeeded completed? done finished')}(successfully)?`,
  ),
  failure: new RegExp(
    oneOf(`fail error exception cancel abort reject declined denied refused timedout timeout expired terminated killed
      stopped rollback rolledback reverted revoked crash faulted partial unsuccessful unstable skipped invalid(?!at) insufficient`),
  ),
  progress: new RegExp(
    oneOf(`running pending queue progress processing started starting waiting scheduled submitted retry executing
      creating updating deleting provisioning paused suspended incomplete`),
  ),
  standing: whole(oneOf('active available ready enabled created updated deleted paid sent published')),
  /** Never said of the request for the status. */
  ending: /^(succeeded|completed)$/i,
  no: whole('(false|no|0)'),
  /** Said of the request for the status as often as of the job. */
  neutral: whole('(ok|2\\d\\d)?'),
  nothing: whole('(0|no|none|null|false|ok|noerrors?)?'),
};
/** As in "the export failed", and not as in "0 errors". */
const complaint =
  /(?<!\b(0|no|without( any)?) )\b(fail(ed|ures?)|errors?|declined|denied|refused|aborted|timed out|insufficient|unable to|could not)\b(?![:=] ?0\b)/i;
const excuse = /\b(job|task|still) (is |was |has been )?(queued|pending|running|processing|in progress)\b/i;
/** A longer text is no status word. */
const wordLengthMax = 100;

const fold = (text: string) => text.toLowerCase().replaceAll(/[\s\p{P}]/gu, '');
function isEmpty(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).every(isEmpty);
  return typeof value === 'string' ? words.nothing.test(fold(value)) : !value;
}

function signOfStatus(text: string, isOwn: boolean): Sign | undefined {
  const word = fold(text.slice(0, wordLengthMax));
  if (words.failure.test(word)) return isOwn ? 'failure' : 'blemish';
  if (words.progress.test(word)) return 'progress';
  if (!isOwn || words.neutral.test(word)) return undefined;
  if (words.standing.test(word)) return 'standing';
  return words.success.test(word) ? 'success' : 'doubt';
}

function labelsIn(status: object | null): unknown[] {
  if (Array.isArray(status)) return status;
  return Object.entries(status ?? {}).flatMap(([key, value]) => (names.label.test(fold(key)) ? [value] : []));
}

/** A label may as well name the kind of job, so it counts only against success. */
function signOfLabels(labels: unknown[]): Sign | undefined {
  return labels
    .map((label) => (typeof label === 'string' && !isEmpty(label) ? signOfStatus(label, false) : undefined))
    .find(Boolean);
}

function signOfRemark(text: string): Sign | undefined {
  if (complaint.test(text)) return 'blemish';
  return excuse.test(text) ? 'progress' : undefined;
}

function signOf(name: string, value: unknown, isOwn: boolean): Sign | undefined {
  if (names.trouble.test(name)) return names.setting.test(name) || isEmpty(value) ? undefined : 'blemish';
  if (typeof value === 'object') return names.labelled.test(name) ? signOfLabels(labelsIn(value)) : undefined;
  const text = `${value as string | number | boolean}`;
  const flag = text.length <= 5 ? fold(text) : '';
  if (names.fine.test(name) && words.no.test(flag)) return 'blemish';
  if (names.cutShort.test(name) && flag === 'true') return 'blemish';
  if (name === 'type' && isOwn && /^(error|failure)$/i.test(text)) return 'blemish';
  if (names.ended.test(name) && flag === 'false') return 'progress';
  if (names.ended.test(name) && flag === 'true') return isOwn ? 'success' : undefined;
  if (names.busy.test(name) && flag === 'true') return 'progress';
  if (names.exit.test(name)) return isEmpty(value) ? undefined : 'blemish';
  if (names.code.test(name) && /^[45]\d\d$/.test(text)) return 'blemish';
  // A share is counted up to 1 or up to 100.
  if (names.share.test(name) && Number.parseFloat(text) < 100 && Number(text) !== 1) return 'progress';
  if (names.remark.test(name)) return isOwn ? signOfRemark(text) : undefined;
  if (names.statusLabel.test(name) || (isOwn && name === 'code')) return signOfLabels([value]);
  if (name === 'result' && value === false) return 'blemish';
  return names.status.test(name) ? signOfStatus(text, isOwn && names.ownStatus.test(name)) : undefined;
}

function collect(value: unknown, scope: Scope, signs: Set<Sign>): void {
  if (Array.isArray(value)) {
    // Of several jobs, none can be told to be this one.
    const inner = scope !== 'own' ? 'record' : value.length === 1 ? 'own' : 'held';
    for (const item of value) collect(item, inner, signs);
  }
  if (!isJsonObject(value)) return;
  for (const [key, inner] of Object.entries(value)) {
    const name = fold(key);
    const sign = signOf(name, inner, scope === 'own');
    // In `{status: 'success', data: {…}}`, it is the request for the status that has succeeded.
    const isEnvelope = inner === 'success' && isJsonObject(value.data);
    // Google's operations hold what they have made in `response`.
    const isRecord =
      scope === 'record' || names.past.test(name) || (key === 'response' && value.done === true);
    if (sign && !isEnvelope && !(sign === 'progress' && isRecord)) signs.add(sign);
    collect(inner, isRecord ? 'record' : scope === 'own' && names.wrapper.test(name) ? 'own' : 'held', signs);
  }
}

/** Success needs evidence, and nothing that contradicts it. `isSeeOther` is the evidence of a 303. */
export function readJob(body: unknown, isSeeOther = false): Reading {
  const signs = new Set<Sign>(isSeeOther ? ['success'] : []);
  collect(body, 'own', signs);
  // Google leaves `done` out while it is false.
  if (
    isJsonObject(body) &&
    !('done' in body) &&
    typeof body.name === 'string' &&
    /(^|\/)operations\//.test(body.name)
  )
    signs.add(signs.has('success') ? 'success' : 'progress');

  if (signs.has('failure')) return 'broken';
  if (signs.has('progress')) return 'running';
  if (signs.has('blemish')) return 'broken';
  const hasEnded =
    isSeeOther || (isJsonObject(body) && typeof body.status === 'string' && words.ending.test(body.status));
  const isDoubted = signs.has('doubt') || (signs.has('standing') && !hasEnded);
  return signs.has('success') && !isDoubted ? 'done' : 'unreadable';
}
