import * as s from '../schema/index.ts';

export const text = s.string().optional();
export const texts = s.array(s.string()).optional();
export const flag = s.boolean().optional();

export const conditions = s
  .array(s.object({ type: s.string(), status: s.string(), reason: text, message: text }))
  .optional();

export const source = s.object({ apiGroup: text, kind: s.string(), name: s.string() });

/** The metadata of an object inside another. */
export const embeddedMeta = s.object({
  name: text,
  namespace: text,
  labels: s.map(s.string()).optional(),
  annotations: s.map(s.string()).optional(),
});
