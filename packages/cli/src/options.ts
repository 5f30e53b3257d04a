import { type Command, InvalidArgumentError } from 'commander';
import type { Format } from './terminal/text.ts';

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

/** Takes `a,b` as well as the option repeated. An empty value is an empty list. */
export function commaList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((item) => item.trim())].filter(Boolean);
}

export const repeated = (text: string, earlier: string[] = []) => [...earlier, text];

/** Adds a command whose answer can be had as JSON. */
export const reporting = (parent: Command, usage: string, description: string) =>
  parent.command(usage).description(description).option('--json', 'print JSON');

export interface Commented extends Format {
  comment?: string;
}
