const redrawMs = 100;
const plainLineMs = 5000;
const barWidth = 24;
const clearLine = '\r\x1b[K';

type Output = Pick<NodeJS.WriteStream, 'write' | 'isTTY' | 'columns'>;

/** A bar on standard error or, where that is no terminal, an occasional plain line. Quick work shows neither. */
export class Progress {
  readonly #label: string;
  readonly #output: Output;
  #shownAt = Date.now();
  #isDrawn = false;

  constructor(label: string, output: Output = process.stderr) {
    this.#label = label;
    this.#output = output;
  }

  /** Cheap enough to call for each entry. `share` is from 0 to 1, and undefined if the end is not known. */
  update(entries: number, share?: number): void {
    const { isTTY, columns } = this.#output;
    const now = Date.now();
    if (now - this.#shownAt < (isTTY ? redrawMs : plainLineMs)) return;
    this.#shownAt = now;

    const parts = [this.#label];
    if (share !== undefined) {
      const done = Math.min(share, 1);
      if (isTTY) parts.push('█'.repeat(Math.floor(done * barWidth)).padEnd(barWidth, '░'));
      parts.push(`${Math.floor(done * 100)}%`);
    }
    const line = [...parts, `${entries.toLocaleString('en')} entries`].join('  ');
    // A line that wraps could not be cleared.
    this.#output.write(isTTY ? clearLine + line.slice(0, (columns || 80) - 1) : `${line}\n`);
    this.#isDrawn = isTTY;
  }

  /** Call it before printing anything else. */
  clear(): void {
    if (this.#isDrawn) this.#output.write(clearLine);
    this.#isDrawn = false;
  }
}
