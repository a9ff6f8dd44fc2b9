import { open, type FileHandle } from 'node:fs/promises';
import { posix } from 'node:path';
import { InputError } from '@/lib/model/input-error';
import { Chunks, orUnreadable, Unreadable } from './chunks';
import { decompress, folderEntries, formatOf, tarEntries, temporaryCopy, zipEntries, type Entry } from './containers';
import { MAX_NESTING, overLimit, type BundleLimits } from './limits';

/** What the user gives. Without `content`, it is the folder `onDisk`. `inFolder`: an upload of one of a folder's files. */
export type Input = { name: string; content?: Chunks; onDisk?: string; inFolder?: boolean };

/** `name` goes through archives as through folders. `bundle` is its start: the folder or archive that the user gave. */
export type File = { name: string; bundle?: string };

export type Visitor = {
  /** Asked of each file of a bundle before it is opened. */
  wants(file: File): boolean;
  read(file: File, content: Chunks): Promise<void>;
  link(file: File): void;
  unreadable(file: File, cause: string): void;
};

/** `depth` counts the archives around it. */
type Place = File & { depth: number; inXz?: boolean; compressed?: boolean };

export const ARCHIVE_NAME = /\.(?:tar(?:\.[gx]z)?|t[gx]z|zip)$/i;

/** Walks folders and archives, and hands each file to a visitor as a stream. Nothing is written under an entry's name. */
export class Unpacker {
  private readonly postponed: { place: Place; copy: FileHandle }[] = [];

  constructor(
    private readonly limits: BundleLimits,
    private readonly visitor: Visitor,
  ) {}

  async walk({ name, content, onDisk, inFolder }: Input) {
    const place = { name, depth: 0 };
    try {
      if (!content) await this.entries(place, folderEntries(onDisk!));
      else if (inFolder) await this.entry({ ...place, bundle: name.split('/')[0] }, { content });
      else await this.open(place, content, onDisk);
      for (const { place, copy } of this.postponed) {
        const copied = new Chunks(() => copy.createReadStream({ start: 0, autoClose: false }));
        await this.tolerating(place, () => this.open({ ...place, inXz: false }, copied, copy));
      }
    } catch (error) {
      throw error instanceof Unreadable ? new InputError(`Cannot read ${name}: ${error.message}.`) : error;
    } finally {
      for (const { copy } of this.postponed.splice(0)) await copy.close();
    }
  }

  private async open(place: Place, content: Chunks, onDisk?: string | FileHandle): Promise<void> {
    const format = formatOf(await content.peek(512));
    // Programs ship zip files under other names, such as .jar.
    const isArchive = (format === 'tar' || format === 'zip') && (!place.bundle || ARCHIVE_NAME.test(place.name));
    const isCompressed = (format === 'gzip' || format === 'xz') && !place.compressed;
    if (!isArchive && !isCompressed) return this.visitor.read(place, content);
    if (isArchive && place.depth === MAX_NESTING)
      throw overLimit(place.name, `${MAX_NESTING} archives within each other`);

    try {
      if (format === 'zip') await this.zip(place, content, onDisk);
      else if (format === 'tar') await this.entries({ ...place, depth: place.depth + 1 }, tarEntries(content));
      // The xz library decodes one stream at a time, and `sos collect` puts each node's .tar.xz into another.
      else if (format === 'xz' && place.inXz) this.postponed.push({ place, copy: await this.copy(place, content) });
      else await this.decompressed(place, format, content);
    } catch (error) {
      if (!(error instanceof Unreadable) || error.message.startsWith('it is ')) throw error;
      throw new Unreadable(`it is damaged or cut short (${error.message})`);
    }
  }

  private async decompressed(place: Place, format: 'gzip' | 'xz', content: Chunks) {
    const plain = new Chunks(() => this.limits.counting(place.name, 'unpacked', decompress(format, content)));
    try {
      await this.open({ ...place, compressed: true, inXz: place.inXz || format === 'xz' }, plain);
    } finally {
      await plain.close();
    }
  }

  /** A zip file has its index at the end, so it cannot be read as a stream. */
  private async zip(place: Place, content: Chunks, onDisk?: string | FileHandle) {
    const file = typeof onDisk === 'string' ? await open(onDisk) : (onDisk ?? (await this.copy(place, content)));
    try {
      const entries = zipEntries(file, (count) => this.limits.expect(place.name, 'entries', count));
      await this.entries({ ...place, depth: place.depth + 1, compressed: false }, entries);
    } finally {
      await file.close();
    }
  }

  private async copy({ name }: Place, content: Chunks) {
    this.limits.count(name, 'copies');
    return temporaryCopy(this.limits.counting(name, 'copied', content)).catch((error) => {
      if (!error.syscall) throw error;
      throw new InputError(`Cannot copy ${name} to a temporary file: ${new Unreadable(error).message}. Set TMPDIR.`);
    });
  }

  private async entries({ name, bundle = name, depth, inXz, compressed }: Place, entries: AsyncIterable<Entry>) {
    for await (const entry of orUnreadable(() => entries)) {
      // What is decompressed as a whole is counted as it streams.
      if (compressed) this.limits.expect(name, 'unpacked', entry.size ?? 0);
      else this.limits.count(name, 'unpacked', entry.size ?? 0);
      const path = posix.normalize(`/${entry.path.slice(-1000)}`);
      if (entry.isFolder) this.limits.count(name, 'entries');
      else await this.entry({ name: name + path, bundle, depth, inXz }, entry);
    }
  }

  private async entry(place: Place, { content, onDisk }: Pick<Entry, 'content' | 'onDisk'>) {
    this.limits.count(place.bundle!, 'entries');
    if (!content) this.visitor.link(place);
    else if (this.visitor.wants(place)) await this.tolerating(place, () => this.open(place, content, onDisk));
  }

  /** One bad file never refuses the rest. If the fault is that of the archive around it, that fails next. */
  private async tolerating(place: Place, read: () => Promise<void>) {
    try {
      await read();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      this.visitor.unreadable(place, error.message);
    }
  }
}
