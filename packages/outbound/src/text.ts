import { isAscii } from 'node:buffer';
import { MIMEType } from 'node:util';

/** The charset that a `Content-Type` declares, or else UTF-8. */
export function charsetOf(contentType: string | string[] = []): string {
  try {
    return new MIMEType([contentType].flat().at(-1) ?? '').params.get('charset')?.toLowerCase() || 'utf-8';
  } catch {
    return 'utf-8';
  }
}

/**
 * An answer's text, with any byte order mark, or nothing if it is not valid in that charset or the charset is
 * unknown. One that `isCut` may end inside a character.
 */
export function decode(answer: Buffer, charset: string, isCut = false): string | undefined {
  // TextDecoder gives these two names the meaning that they have in browsers: windows-1252 and UTF-16LE.
  if (/^(us-)?ascii$/.test(charset) && !isAscii(answer)) return undefined;
  const label = charset === 'utf-16' && answer[0] === 0xfe && answer[1] === 0xff ? 'utf-16be' : charset;
  try {
    const decoder = new TextDecoder(label, { fatal: true, ignoreBOM: true });
    // Without `stream`, some releases of Node read the € of windows-1252 as a control character.
    return decoder.decode(answer, { stream: true }) + (isCut ? '' : decoder.decode());
  } catch {
    return undefined;
  }
}

export const withoutMark = (text: string) => text.replace(/^\uFEFF/, '');
