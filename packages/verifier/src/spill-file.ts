import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { randomHex } from '@secondkey/protocol';

const unreachable = new FinalizationRegistry(closeSync);

/** A file with no name, which is made at the first write and goes when this object or the process does. */
export class SpillFile {
  #file: number | undefined;
  #end = 0;

  write(bytes: Buffer, position: number): void {
    if (this.#file === undefined) {
      const path = join(tmpdir(), `secondkey-${randomHex()}`);
      this.#file = openSync(path, 'wx+', 0o600);
      unreachable.register(this, this.#file);
      unlinkSync(path);
    }
    if (writeSync(this.#file, bytes, 0, bytes.length, position) < bytes.length)
      throw new Error('the disk is full');
  }

  /** Gives how many bytes there were. */
  read(into: Buffer, position: number): number {
    return this.#file === undefined ? 0 : readSync(this.#file, into, 0, into.length, position);
  }

  /** Gives the value's place, which is its position and its length. */
  appendJson(value: unknown): string {
    const [position, bytes] = [this.#end, Buffer.from(JSON.stringify(value))];
    this.write(bytes, position);
    this.#end += bytes.length;
    return `${position} ${bytes.length}`;
  }

  readJson<Value>(place: string): Value {
    const [position = 0, length = 0] = place.split(' ').map(Number);
    const bytes = Buffer.alloc(length);
    this.read(bytes, position);
    return JSON.parse(bytes.toString()) as Value;
  }
}
