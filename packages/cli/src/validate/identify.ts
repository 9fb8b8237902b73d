import type { FieldError, Kind } from '@keelson/api';
import { OUR_KINDS } from '@keelson/api/catalogue';
import { closest } from '../spelling.ts';

export type Identity =
  | { readonly type: 'ours'; readonly kind: Kind; readonly mistakes: readonly FieldError[] }
  | { readonly type: 'foreign' };

const OUR_GROUPS = [...new Set(OUR_KINDS.map(({ group }) => group))];

/**
 * Which of our kinds a manifest is meant to be. A near miss counts as ours, because skipping it as foreign would pass
 * a manifest that cannot be applied.
 */
export function identify(manifest: Readonly<Record<string, unknown>>): Identity {
  const [apiVersion, name] = [looseField(manifest, 'apiVersion'), looseField(manifest, 'kind')];
  const group = apiVersion?.split('/')[0];
  const nearOurGroups = group === undefined ? 'metadata' in manifest : closest(group, OUR_GROUPS, 2) !== undefined;
  const names = OUR_KINDS.flatMap(({ kind, plural }) => [kind, plural]);
  // Our groups hold other projects' kinds too, so the name has to be very near.
  const meant = name && nearOurGroups ? closest(name, names, name.length > 8 ? 2 : 1) : undefined;
  const kind = OUR_KINDS.find((each) => each.kind === meant || each.plural === meant);
  if (!kind) return { type: 'foreign' };

  const mistakes = Object.entries({ apiVersion: kind.apiVersion, kind: kind.kind })
    .filter(([field, wanted]) => manifest[field] !== wanted)
    .map(([field, wanted]) => ({
      field,
      message: field in manifest ? `is not known; did you mean ${wanted}?` : `is required; add "${field}: ${wanted}"`,
    }));
  return { type: 'ours', kind, mistakes };
}

/** True for a manifest of one of our groups that does not say what it is. */
export function lacksKind(manifest: Readonly<Record<string, unknown>>): boolean {
  return !looseField(manifest, 'kind') && OUR_GROUPS.includes(looseField(manifest, 'apiVersion')?.split('/')[0] ?? '');
}

function looseField(manifest: Readonly<Record<string, unknown>>, field: string): string | undefined {
  const value = manifest[closest(field, Object.keys(manifest), 1) ?? field];
  return typeof value === 'string' ? value : undefined;
}
