import type { CDPSession, Page } from 'playwright-core';

/** Chromium's virtual authenticator: real keys and signatures, with a user who is always there. */
export class Authenticator {
  readonly #page: Page;
  readonly #devTools: CDPSession;
  readonly #id: string;

  private constructor(page: Page, devTools: CDPSession, id: string) {
    this.#page = page;
    this.#devTools = devTools;
    this.#id = id;
  }

  static async attach(page: Page): Promise<Authenticator> {
    const devTools = await page.context().newCDPSession(page);
    await devTools.send('WebAuthn.enable');
    const { authenticatorId } = await devTools.send('WebAuthn.addVirtualAuthenticator', {
      options: {
        protocol: 'ctap2',
        transport: 'internal',
        hasResidentKey: true,
        hasUserVerification: true,
        isUserVerified: true,
      },
    });
    return new Authenticator(page, devTools, authenticatorId);
  }

  /** From now on it signs without saying that it has verified the user. */
  async stopVerifying(): Promise<void> {
    await this.#devTools.send('WebAuthn.setResponseOverrideBits', {
      authenticatorId: this.#id,
      isBadUV: true,
    });
  }

  register(options) {
    return this.#page.evaluate(async (json) => {
      const publicKey = PublicKeyCredential.parseCreationOptionsFromJSON(json);
      return (await navigator.credentials.create({ publicKey })).toJSON();
    }, options);
  }

  assert(options) {
    return this.#page.evaluate(async (json) => {
      const publicKey = PublicKeyCredential.parseRequestOptionsFromJSON(json);
      return (await navigator.credentials.get({ publicKey })).toJSON();
    }, options);
  }
}
