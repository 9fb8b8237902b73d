import { isRecord, parseQuantity, type FieldError, type JsonSchema, type Rule } from '@keelson/api';
import { Environment } from '@marcbachmann/cel-js';
import { placesIn } from './paths.ts';

export interface ServerRule extends FieldError {
  /** `stored` compares with the object as the cluster has it; `library` needs one of Kubernetes' own CEL functions. */
  readonly needs: 'stored' | 'library';
}

export interface RuleResults {
  readonly broken: readonly FieldError[];
  readonly serverOnly: readonly ServerRule[];
}

class Quantity {
  readonly value: number;

  constructor(text: string) {
    this.value = parseQuantity(text) ?? NaN;
  }
}

const environment = new Environment({ unlistedVariablesAreDyn: true, enableOptionalTypes: true })
  .registerType('Quantity', Quantity)
  .registerFunction('quantity(string): Quantity', (text: string) => new Quantity(text))
  .registerFunction(
    'Quantity.isGreaterThan(Quantity): bool',
    (left: Quantity, right: Quantity) => left.value > right.value,
  );
const programs = new Map<string, (variables: Record<string, unknown>) => unknown>();

/** Runs a CRD's CEL rules on a decoded object, as the API server does on creation. */
export function evaluateRules(schema: JsonSchema, object: unknown): RuleResults {
  const broken: FieldError[] = [];
  const serverOnly: ServerRule[] = [];
  for (const place of placesIn({ field: '', schema, value: object })) {
    for (const rule of place.schema['x-kubernetes-validations'] ?? []) {
      const finding = { field: (place.field + (rule.fieldPath ?? '')).replace(/^\./, ''), message: rule.message };
      const needsStored = rule.rule.includes('oldSelf') && !rule.optionalOldSelf;
      const holds = needsStored ? undefined : evaluate(rule, toCel(place.schema, place.value));
      if (holds === undefined) serverOnly.push({ ...finding, needs: needsStored ? 'stored' : 'library' });
      else if (!holds) broken.push(finding);
    }
  }
  return { broken, serverOnly };
}

/** Undefined when the rule is beyond this interpreter. */
function evaluate({ rule }: Rule, self: unknown): boolean | undefined {
  try {
    const program = programs.get(rule) ?? environment.parse(rule.replaceAll('oldSelf', 'optional.none()'));
    programs.set(rule, program);
    const result: unknown = program({ self });
    return typeof result === 'boolean' ? result : undefined;
  } catch {
    return undefined;
  }
}

/** CEL tells integers from doubles, and the interpreter takes a bigint for the former. */
function toCel(schema: JsonSchema | undefined, value: unknown): unknown {
  if (typeof value === 'number') return schema?.type !== 'number' && Number.isInteger(value) ? BigInt(value) : value;
  if (Array.isArray(value)) return value.map((item) => toCel(schema?.items, item));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      toCel(schema?.properties?.[key] ?? schema?.additionalProperties, item),
    ]),
  );
}
