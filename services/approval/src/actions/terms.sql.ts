// What an action can be found by, as the lexemes of a tsvector, so that one index serves every filter.
import { unenforced } from '@secondkey/authority';
import { type Action, sha256 } from '@secondkey/protocol';
import { asId, emergencyTextsOf, needsOf, remarksOn, wordsIn } from './search.rules.ts';

/** How much of an action's own text a search looks at, and how much of what policy and people said of it. */
const searchLengthMax = 1000;

/** A whole value. No word starts with `_`, so no search finds a part of one. */
export function facet(
  kind: 'tool' | 'agent' | 'run' | 'by' | 'observed' | 'observedRule' | 'emergency',
  value: string,
): string {
  return `_${sha256(`${kind} ${kind === 'by' ? value.toLowerCase() : value}`).slice(0, 20)}`;
}

/** On an action that has left marks. */
export const marked = '_marked';

/** Most revisions change none of the text, and all of an action's revisions share its `args`. */
const lastTerms = new WeakMap<object, { from: unknown[]; terms: string }>();

export function termsOf(action: Action): string {
  const { args, context, summary, reason, rules, votes, closedBy, spotCheck, coveredBy } = action;
  const from = [
    action.id,
    context,
    summary,
    reason,
    rules,
    votes,
    closedBy,
    spotCheck,
    coveredBy,
    action.marks?.length,
    action.observed,
  ];
  const last = lastTerms.get(args);
  const terms = last?.from.every((each, index) => each === from[index]) ? last.terms : findTerms(action);
  lastTerms.set(args, { from, terms });
  return terms;
}

function findTerms(action: Action): string {
  const { tool, agent, summary, context, args, votes, closedBy } = action;
  // Or the letter of an escape would become the start of the next word.
  const written = JSON.stringify(args).slice(0, searchLengthMax).replace(/\\./g, ' ');
  const own = [tool, agent, summary, context.onBehalfOf, written];
  const deciders = [
    ...votes.map(({ by }) => by),
    closedBy?.id,
    ...(action.coveredBy ?? []).map(({ voter }) => voter),
  ];
  const terms = [
    ...[own, remarksOn(action)].flatMap((texts) => wordsIn(texts.join(' ').slice(0, searchLengthMax))),
    facet('tool', tool),
    facet('agent', agent),
    ...(context.runId === undefined ? [] : [facet('run', context.runId)]),
    ...(action.marks ? [marked] : []),
    ...unenforced(action).flatMap(({ rule, verdict }) => [
      facet('observed', verdict),
      facet('observedRule', rule),
    ]),
    ...deciders.flatMap((id) => (id ? facet('by', id) : [])),
  ];
  return [...new Set(terms)].join(' ');
}

/** Apart from `termsOf`, since the review of an emergency is no revision. */
export function emergencyTermsOf(action: Action): string[] {
  const words = emergencyTextsOf(action).flatMap((text) => wordsIn(text.slice(0, searchLengthMax)));
  if (words.length === 0) return [];
  const isFlagged = action.emergencyReviews?.some(({ flagged }) => flagged);
  return [
    facet('emergency', 'any'),
    ...(isFlagged ? [facet('emergency', 'flagged')] : []),
    ...new Set(words),
  ];
}

/** Tsqueries that all hold of an action that has the search's words, or whose run has the whole text as its id. */
export function searchFor(text: string): string[] {
  const run = facet('run', asId(text));
  const needs = needsOf(text).map(({ spellings }) =>
    spellings.map((words) => words.join(' & ').replaceAll('*', ':*')).join(' | '),
  );
  return needs.length > 0 ? needs.map((need) => `(${need} | ${run})`) : [run];
}

/** Text that is in the terms of every action that has the search's words, however it spells them. */
export function piecesOf(text: string): string[] {
  return needsOf(text).flatMap(({ spellings }) =>
    spellings
      .flat()
      .filter((piece) => spellings.every((words) => words.some((word) => word.includes(piece))))
      .map((piece) => piece.replace('*', '')),
  );
}
