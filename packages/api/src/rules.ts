import type { Rule } from './schema/json-schema.ts';

/** Refuses a long name on create only, so that it can never block the update that completes a deletion. */
export function nameAtMost(length: number, why: string): Rule {
  return {
    rule: `oldSelf.hasValue() || self.metadata.name.size() <= ${length}`,
    message: `metadata.name must be at most ${length} characters: ${why}`,
    optionalOldSelf: true,
  };
}
