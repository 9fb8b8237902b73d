import * as E from 'fp-ts/lib/Either.js';
import * as t from 'io-ts';
import type { JsonSchema, Rule } from './json-schema.ts';

export type Presence = 'required' | 'optional' | 'defaulted';

/** What is wrong with one field. The message never repeats the value, which may be a secret. */
export interface FieldError {
  /** A path as kubectl prints it: `spec.routes[2].cidr`. */
  readonly field: string;
  readonly message: string;
}

export const EXTENSION_NOTE = 'Keelson addition.';

/**
 * One description of a value, as an io-ts codec and as a CRD schema.
 * `Out` is the value as it is read, with its defaults filled in; `In` is the value as it may be written.
 */
export class Schema<Out, In = Out, P extends Presence = 'required'> {
  declare readonly _In: In;
  readonly codec: t.Type<Out, Out>;
  readonly json: JsonSchema;
  readonly presence: P;

  constructor(codec: t.Type<Out, Out>, json: JsonSchema, presence: P) {
    this.codec = codec;
    this.json = json;
    this.presence = presence;
  }

  doc(description: string): Schema<Out, In, P> {
    return this.#with({ description });
  }

  /** Marks a field that the upstream API does not have. Call it after `doc`. */
  extension(): Schema<Out, In, P> {
    return this.doc(`${this.json.description ?? ''} ${EXTENSION_NOTE}`.trim());
  }

  optional(): Schema<Out, In, 'optional'> {
    return new Schema(this.codec, this.json, 'optional');
  }

  /** The API server and the codec both fill in this value, and the defaults nested in it. */
  default(value: In): Schema<Out, In, 'defaulted'> {
    return new Schema(this.codec, { ...this.json, default: value }, 'defaulted');
  }

  rule(rule: string, message: string, options: Omit<Rule, 'rule' | 'message'> = {}): Schema<Out, In, P> {
    const rules = this.json['x-kubernetes-validations'] ?? [];
    return this.#with({ 'x-kubernetes-validations': [...rules, { rule, message, ...options }] });
  }

  /** Refuses a change of value. Setting or clearing an optional field needs a rule on its parent as well. */
  immutable(message = 'is immutable: delete the object and create it again to change it'): Schema<Out, In, P> {
    return this.rule('self == oldSelf', message);
  }

  decode(input: unknown): E.Either<readonly FieldError[], Out> {
    const result = this.codec.decode(input);
    return E.isRight(result) ? result : E.left(result.left.map(toFieldError));
  }

  #with(json: JsonSchema): Schema<Out, In, P> {
    return new Schema(this.codec, { ...this.json, ...json }, this.presence);
  }
}

export interface AnySchema<Out = unknown, In = unknown> {
  readonly _In: In;
  readonly codec: t.Decoder<unknown, Out>;
  readonly json: JsonSchema;
  readonly presence: Presence;
  decode(input: unknown): E.Either<readonly FieldError[], Out>;
}

export type TypeOf<S extends AnySchema> = S extends AnySchema<infer Out> ? Out : never;
export type InputOf<S extends AnySchema> = S['_In'];

function toFieldError(error: t.ValidationError): FieldError {
  const path = error.context.map(({ key }) => (key === '' || key.startsWith('[') ? key : `.${key}`)).join('');
  return { field: path.replace(/^\./, ''), message: error.message ?? 'is not valid' };
}

export function describeFieldErrors(errors: readonly FieldError[]): string {
  return errors.map(({ field, message }) => (field === '' ? message : `${field}: ${message}`)).join('; ');
}

export function schemaOf<Out, In = Out>(json: JsonSchema, validate: t.Validate<unknown, Out>): Schema<Out, In> {
  const is = (input: unknown): input is Out => E.isRight(validate(input, []));
  return new Schema(new t.Type(json.type ?? 'value', is, validate, t.identity), json, 'required');
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
