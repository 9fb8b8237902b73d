import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { crdOf, type Kind } from '@keelson/api';
import { filesUnder } from '@keelson/devtools';

/** A kind's CRD as text: the neighbour's real one when `UPSTREAM_CRDS` holds it, and otherwise the one that we generate. */
export function crdText(kind: Kind): string {
  const folder = process.env['UPSTREAM_CRDS'];
  const name = new RegExp(`^ +name: "?${kind.plural}\\.${kind.group}"?$`, 'm');
  const texts =
    folder && !kind.definition?.ours
      ? filesUnder(folder)
          .filter((file) => file.endsWith('.yaml'))
          .map((file) => join(folder, file))
      : [];
  for (const path of texts) {
    const documents = readFileSync(path, 'utf8').split(/^---\s*$/m);
    const found = documents.find((document) => name.test(document));
    if (found) return found;
  }
  return JSON.stringify(crdOf(kind));
}

export interface UpstreamManifest {
  readonly name: string;
  readonly text: string;
  /** Whether the API must refuse it. */
  readonly invalid: boolean;
}

/** The manifests of one upstream project; none unless `UPSTREAM_MANIFESTS` names their folder. */
export function upstreamManifests(project: string): UpstreamManifest[] {
  const root = process.env['UPSTREAM_MANIFESTS'];
  if (!root) return [];
  return filesUnder(join(root, project))
    .filter((file) => file.endsWith('.yaml'))
    .map((file) => ({
      name: file,
      text: readFileSync(join(root, project, file), 'utf8'),
      invalid: /^(invalid|offspec)-/.test(basename(file)),
    }));
}
