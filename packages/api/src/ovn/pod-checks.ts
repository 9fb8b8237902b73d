import type { ResourceRequirements, Toleration } from '../core/index.ts';
import type { StringMap } from '../meta.ts';
import { parseQuantity } from '../quantity.ts';
import type { FieldError } from '../schema/schema.ts';
import type { Placement } from './shared.ts';

// The API server's rules for pods, applied before a pod is ever made.

const LABEL_PART = /^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$/;
const LABEL_PREFIX = /^(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const LABEL_GRAMMAR = "up to 63 letters, digits, '-', '_' or '.', starting and ending with a letter or digit";
const KEY_MESSAGE = `must be a label name: an optional DNS name and '/', then ${LABEL_GRAMMAR}`;
const VALUE_MESSAGE = `must be a label value: empty, or ${LABEL_GRAMMAR}`;
const EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'];

function isLabelKey(key: string): boolean {
  const [name = '', prefix, ...rest] = key.split('/').reverse();
  return rest.length === 0 && LABEL_PART.test(name) && (prefix === undefined || LABEL_PREFIX.test(prefix));
}

const isLabelValue = (value: string): boolean => value === '' || LABEL_PART.test(value);

const unless = (valid: boolean, field: string, message: string): FieldError[] => (valid ? [] : [{ field, message }]);

export function checkLabels(field: string, labels: StringMap = {}): FieldError[] {
  return Object.entries(labels).flatMap(([key, value]) => [
    ...unless(isLabelKey(key), field, `key ${JSON.stringify(key)} ${KEY_MESSAGE}`),
    ...unless(isLabelValue(value), `${field}[${key}]`, VALUE_MESSAGE),
  ]);
}

export function checkPlacement(field: string, { nodeSelector, tolerations = [] }: Placement = {}): FieldError[] {
  return [
    ...checkLabels(`${field}.nodeSelector`, nodeSelector),
    ...tolerations.flatMap((toleration, index) => checkToleration(`${field}.tolerations[${index}]`, toleration)),
  ];
}

function checkToleration(field: string, toleration: Toleration): FieldError[] {
  const { key, operator, effect, tolerationSeconds } = toleration;
  return [
    ...unless(!key || isLabelKey(key), `${field}.key`, KEY_MESSAGE),
    ...unless(Boolean(key) || operator === 'Exists', `${field}.operator`, 'must be Exists when the key is empty'),
    ...checkOperator(field, toleration),
    ...unless(!effect || EFFECTS.includes(effect), `${field}.effect`, `must be one of ${EFFECTS.join(', ')}`),
    ...unless(
      tolerationSeconds === undefined || effect === 'NoExecute',
      `${field}.effect`,
      'must be NoExecute when tolerationSeconds is set',
    ),
  ];
}

function checkOperator(field: string, { operator = '', value = '' }: Toleration): FieldError[] {
  switch (operator) {
    case '':
    case 'Equal':
      return unless(isLabelValue(value), `${field}.value`, VALUE_MESSAGE);
    case 'Exists':
      return unless(value === '', `${field}.value`, 'must be empty when the operator is Exists');
    case 'Lt':
    case 'Gt':
      return unless(
        /^(0|-?[1-9]\d{0,18})$/.test(value),
        `${field}.value`,
        `must be an integer when the operator is ${operator}`,
      );
    default:
      return [{ field: `${field}.operator`, message: 'must be one of Equal, Exists, Lt, Gt' }];
  }
}

export function checkRequests(field: string, { requests = {}, limits = {} }: ResourceRequirements = {}): FieldError[] {
  return Object.entries(requests).flatMap(([name, request]) => {
    const limit = limits[name];
    const fits = limit === undefined || (parseQuantity(request) ?? 0) <= (parseQuantity(limit) ?? Infinity);
    return unless(fits, `${field}.requests[${name}]`, `${name} request must not exceed limit (${limit})`);
  });
}
