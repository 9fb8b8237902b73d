import type { Parsed } from '@keelson/ip';
import * as E from 'fp-ts/lib/Either.js';
import type { FieldError } from '../schema/schema.ts';

/** A spec in its clean form, or everything that is wrong with it. */
export type Checked<A> = E.Either<readonly FieldError[], A>;

export const errorsOf = (checked: Checked<unknown>): readonly FieldError[] => (E.isLeft(checked) ? checked.left : []);

const isBlank = (text: string | undefined): boolean => (text ?? '').trim() === '';

/** Collects the mistakes in a spec while it is read, so that one answer names them all. */
export class Problems {
  readonly #path: string;
  readonly #errors: FieldError[];

  constructor(path = 'spec', errors: FieldError[] = []) {
    this.#path = path;
    this.#errors = errors;
  }

  under(field: string): Problems {
    return new Problems(`${this.#path}.${field}`, this.#errors);
  }

  add(field: string, message: string): undefined {
    this.#errors.push({ field: `${this.#path}.${field}`, message });
    return undefined;
  }

  read<A>(field: string, parsed: Parsed<A>): A | undefined {
    return E.isLeft(parsed) ? this.add(field, parsed.left) : parsed.right;
  }

  /** Blank text counts as left out. */
  optional<A>(field: string, text: string | undefined, parse: (text: string) => Parsed<A>): A | undefined {
    return isBlank(text) ? undefined : this.read(field, parse(text ?? ''));
  }

  /** Without a fallback, the field is required. */
  word<const W extends string>(
    field: string,
    text: string | undefined,
    choices: readonly W[],
    fallback?: W,
  ): W | undefined {
    if (isBlank(text) && fallback !== undefined) return fallback;
    const found = choices.find((choice) => choice.toLowerCase() === text?.trim().toLowerCase());
    return found ?? this.add(field, `must be one of ${choices.join(', ')}`);
  }

  /** Reads each item of a list, and leaves out those that give nothing. */
  each<Item, A>(
    field: string,
    items: readonly Item[] | undefined,
    read: (item: Item, problems: Problems) => A | undefined,
  ): A[] {
    return (items ?? []).flatMap((item, position) => read(item, this.under(`${field}[${position}]`)) ?? []);
  }

  /** `value` may be undefined only once a mistake has been added. */
  result<A>(value: A | undefined): Checked<A> {
    return this.#errors.length > 0 || value === undefined ? E.left(this.#errors) : E.right(value);
  }
}
