import type { StringMap } from '../meta.ts';
import * as s from '../schema/index.ts';
import type { Schema, TypeOf } from '../schema/schema.ts';

export function labelMap(bounds: { readonly minProperties?: number } = {}): Schema<StringMap> {
  return s.map(s.string({ maxLength: 63 }), { maxProperties: 64, ...bounds });
}

export const labelSelector = s.object({
  matchLabels: labelMap().optional().doc('Labels that must all be present with these values.'),
  matchExpressions: s
    .array(
      s.object({
        key: s.string({ minLength: 1, maxLength: 317 }).doc('The label.'),
        operator: s.oneOf(['In', 'NotIn', 'Exists', 'DoesNotExist']).doc('How the label relates to the values.'),
        values: s
          .array(s.string({ maxLength: 63 }), { maxItems: 1024 })
          .optional()
          .doc('For `In` and `NotIn`.'),
      }),
      { maxItems: 64 },
    )
    .optional()
    .doc('Requirements that must all hold.'),
});
export type LabelSelector = TypeOf<typeof labelSelector>;

/** An empty selector matches everything. */
export function matchesSelector(selector: LabelSelector, labels: StringMap = {}): boolean {
  const equal = Object.entries(selector.matchLabels ?? {}).every(([key, value]) => labels[key] === value);
  return equal && (selector.matchExpressions ?? []).every((requirement) => meets(requirement, labels));
}

function meets(requirement: NonNullable<LabelSelector['matchExpressions']>[number], labels: StringMap): boolean {
  const value = Object.hasOwn(labels, requirement.key) ? labels[requirement.key] : undefined;
  const listed = value !== undefined && (requirement.values ?? []).includes(value);
  return { In: listed, NotIn: !listed, Exists: value !== undefined, DoesNotExist: value === undefined }[
    requirement.operator
  ];
}

/** The selector as a list request takes it. */
export function selectorText(selector: LabelSelector): string {
  const equalities = Object.entries(selector.matchLabels ?? {}).map(([key, value]) => `${key}=${value}`);
  const expressions = (selector.matchExpressions ?? []).map(({ key, operator, values = [] }) => {
    const set = `(${values.join(',')})`;
    return { In: `${key} in ${set}`, NotIn: `${key} notin ${set}`, Exists: key, DoesNotExist: `!${key}` }[operator];
  });
  return [...equalities, ...expressions].join(',');
}
