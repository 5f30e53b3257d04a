import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import type { Client } from '../../../../test/support/index.ts';
import { findChromium } from './chromium.ts';
import { signInLink } from './session.ts';

const patienceMs = 30_000;

/** `expect.poll`, whose own patience of one second is too little for a busy machine. */
export const eventually = <Value>(read: () => Value) => expect.poll(read, { timeout: patienceMs });

/**
 * One Chromium for the file. A test fails if any of its pages threw, broke the content security policy or
 * asked anything of an origin other than those that `origins` gives.
 */
export function useBrowser(origins: () => string[]) {
  let browser: Browser;
  let faults: string[] = [];

  beforeAll(async () => {
    const executablePath = findChromium();
    if (!executablePath) throw new Error('Put chromium on PATH, or name it in SECONDKEY_TEST_CHROMIUM');
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  });
  afterAll(() => browser?.close());

  afterEach(async () => {
    const found = [...faults];
    await Promise.all(browser.contexts().map((context) => context.close()));
    faults = [];
    expect(found).toEqual([]);
  });

  async function newPage(options: BrowserContextOptions = {}): Promise<Page> {
    const context = await browser.newContext({ reducedMotion: 'reduce', ...options });
    context.setDefaultTimeout(patienceMs);
    context.on('weberror', (event) => faults.push(`Uncaught: ${event.error().message}`));
    context.on('request', (request) => {
      if (!origins().includes(new URL(request.url()).origin)) faults.push(`Request to ${request.url()}`);
    });
    await context.exposeFunction('reportViolation', (what: string) => faults.push(`CSP: ${what}`));
    await context.addInitScript(`addEventListener('securitypolicyviolation', (event) =>
      reportViolation([event.violatedDirective, event.blockedURI, event.sourceFile, event.sample].join(' ')))`);
    return context.newPage();
  }

  /** A browser profile of its own, signed in with a one-time link and showing `path`. */
  async function open(admin: Client, person: Client, path = '/', options: BrowserContextOptions = {}) {
    const page = await newPage(options);
    await page.goto(await signInLink(admin, person, path));
    await page.waitForURL(({ pathname, search }) => pathname + search === path);
    await heading(page).waitFor();
    return page;
  }

  return { newPage, open };
}

type Scope = Page | Locator;

export const heading = (page: Page) => page.getByRole('heading', { level: 1 });
export const button = (scope: Scope, name: string | RegExp) =>
  scope.getByRole('button', { name, exact: true });
export const link = (scope: Scope, name: string | RegExp) => scope.getByRole('link', { name });
export const field = (scope: Scope, name: string | RegExp) => scope.getByLabel(name);

/** Waits until the text can be read in the element, or in a page's main part. */
export async function shows(scope: Scope, text: string | RegExp): Promise<void> {
  const element = 'goto' in scope ? scope.getByRole('main') : scope;
  await eventually(() => element.innerText()).toEqual(
    typeof text === 'string' ? expect.stringContaining(text) : expect.stringMatching(text),
  );
}

/** Waits until a screen reader would have been told the text. */
export async function announces(page: Page, text: RegExp): Promise<void> {
  const live = page.getByRole('status').or(page.getByRole('alert'));
  await eventually(async () => (await live.allInnerTexts()).join('\n')).toMatch(text);
}

/** Presses a button that decides, and again if the page says that the button had just moved, as a person would. */
export async function decide(target: Locator, how: 'click' | 'tap' = 'click'): Promise<void> {
  const refusal = target.page().getByRole('alert').filter({ hasText: 'That press did nothing' });
  do await target[how]();
  while ((await refusal.count()) > 0);
}

/** Presses Tab until the element has the focus. */
async function tabTo(target: Locator): Promise<void> {
  await target.waitFor();
  for (let presses = 0; presses < 60; presses++) {
    if (await target.evaluate((element) => element.matches(':focus'))) return;
    await target.page().keyboard.press('Tab');
  }
  throw new Error(`Tab never reaches ${target.toString()}`);
}

/** Uses a link or a button without the mouse. */
export async function press(target: Locator, key = 'Enter'): Promise<void> {
  await tabTo(target);
  await target.page().keyboard.press(key);
}

/** Replaces a field's text without the mouse. */
export async function type(target: Locator, text: string): Promise<void> {
  await press(target, 'ControlOrMeta+A');
  await target.page().keyboard.type(text);
}
