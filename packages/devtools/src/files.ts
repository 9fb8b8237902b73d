import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';

export function holds(path: string, content: string): boolean {
  return existsSync(path) && readFileSync(path, 'utf8') === content;
}

/** Atomic, because test workers build side by side. `scratch` is a folder on the same file system that nobody reads. */
export function writeIfChanged(path: string, content: string, scratch: string, mode = 0o644): void {
  if (holds(path, content)) return;
  for (const folder of [dirname(path), scratch]) mkdirSync(folder, { recursive: true });
  const temporary = join(scratch, randomUUID());
  writeFileSync(temporary, content, { mode });
  renameSync(temporary, path);
}

/** Paths relative to the folder; none if it is missing. */
export function filesUnder(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();
}
