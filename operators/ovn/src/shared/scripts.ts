import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { StringMap } from '@keelson/api';
import { digest } from '@keelson/reconcile-kit';
import { ANNOTATION_PREFIX } from './labels.ts';

// The scripts take everything from their environment, so no user's text ever becomes shell code.

/** From the bundle in `dist/`, and from this file. */
const TEMPLATES = ['../templates/', '../../templates/'].map((path) => new URL(path, import.meta.url)).find(existsSync);

function read(folder: string): StringMap {
  if (!TEMPLATES) throw new Error('the folder templates/ is missing beside dist/');
  const base = new URL(`${folder}/`, TEMPLATES);
  return Object.fromEntries(
    readdirSync(base)
      .toSorted()
      .map((file) => [file, readFileSync(new URL(file, base), 'utf8')]),
  );
}

export const CENTRAL_SCRIPTS: StringMap = { ...read('shared'), ...read('central') };
export const CHASSIS_SCRIPTS: StringMap = { ...read('shared'), ...read('chassis') };

/** Restarts a pod when a script that it keeps running changes, and for no other. */
export function scriptsDigest(...files: readonly string[]): StringMap {
  const texts = ['lib.sh', ...files].map((file) => CENTRAL_SCRIPTS[file] ?? CHASSIS_SCRIPTS[file]);
  return { [`${ANNOTATION_PREFIX}/scripts`]: digest(texts) };
}
