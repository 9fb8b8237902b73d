import type { LabelSelector } from '../core/selector.ts';
import type { Problems } from './problems.ts';

const VALUE = /^([A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?)?$/;
const KEY = /^([a-z0-9]([-.a-z0-9]*[a-z0-9])?\/)?[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$/;

/** Kube-OVN stores a selector that it cannot compile, and then only logs the failure. */
export function checkSelector(selector: LabelSelector | undefined, problems: Problems): void {
  const isLabel = (key: string, values: readonly string[]): boolean =>
    KEY.test(key) && values.every((value) => VALUE.test(value));
  const advice = 'is not a valid label; use letters, digits, dashes, underscores and dots';

  for (const [key, value] of Object.entries(selector?.matchLabels ?? {})) {
    if (!isLabel(key, [value])) problems.add(`matchLabels[${key}]`, advice);
  }
  problems.each('matchExpressions', selector?.matchExpressions, ({ key, operator, values = [] }, item) => {
    const takesValues = operator === 'In' || operator === 'NotIn';
    if (!isLabel(key, values)) item.add('key', advice);
    if (takesValues !== values.length > 0) {
      item.add('values', takesValues ? `${operator} needs at least one value` : `${operator} takes no values`);
    }
  });
}
