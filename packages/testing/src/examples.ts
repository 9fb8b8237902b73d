import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord, type DraftMeta } from '@keelson/api';
import { filesUnder, ROOT } from '@keelson/devtools';
import { parseAllDocuments } from 'yaml';

export interface Example {
  /** The file, and for a block in a page also its line. */
  readonly source: string;
  readonly text: string;
  readonly objects: readonly { readonly apiVersion: string; readonly kind: string; readonly metadata: DraftMeta }[];
}

const read = (file: string): string => readFileSync(join(ROOT, file), 'utf8');

function under(folder: string, extension: string): string[] {
  return filesUnder(join(ROOT, folder))
    .filter((file) => file.endsWith(extension))
    .map((file) => `${folder}/${file}`)
    .sort();
}

/** Nothing for a fragment, such as chart values, or for a program's configuration file. */
function exampleOf(source: string, text: string): Example[] {
  const objects = parseAllDocuments(text, { version: '1.1' })
    .map((document) => document.toJS() as unknown)
    .filter((value) => isRecord(value) && 'apiVersion' in value && 'metadata' in value) as Example['objects'];
  return objects.length > 0 ? [{ source, text, objects }] : [];
}

export function exampleFiles(): Example[] {
  return under('deploy/examples', '.yaml').flatMap((file) => exampleOf(file, read(file)));
}

/** The manifests in the YAML blocks of the README and the docs. */
export function examplesInDocs(): Example[] {
  const pages = [...globSync('*.md', { cwd: ROOT }), ...under('docs', '.md')];
  return pages.flatMap((page) => {
    const text = read(page);
    return [...text.matchAll(/^( *)```ya?ml\n(.*?)^\1```/gms)].flatMap(({ index, 1: indent = '', 2: block = '' }) =>
      exampleOf(
        `${page}:${text.slice(0, index).split('\n').length}`,
        block.replaceAll(new RegExp(`^${indent}`, 'gm'), ''),
      ),
    );
  });
}
