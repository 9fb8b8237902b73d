import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Address, Cidr, InterfaceAddress, quote } from '@keelson/ip';
import nunjucks from 'nunjucks';
import { isWord, Password } from './values.ts';

/** Copies a template's input, allowing only values that print as one word. */
function asWords(value: unknown, path: string): unknown {
  if (value === undefined || typeof value === 'boolean' || Number.isSafeInteger(value)) return value;
  if (value instanceof Password) return value.reveal();
  if (value instanceof Address || value instanceof Cidr || value instanceof InterfaceAddress) return value.toString();
  if (typeof value === 'string') {
    if (isWord(value)) return value;
    throw new Error(`template value ${path} is not a single word: ${quote(value)}`);
  }
  if (Array.isArray(value)) return value.map((item: unknown, index) => asWords(item, `${path}[${index}]`));
  if (typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype) {
    const entries = Object.entries(value).map(([key, item]) => [asWords(key, path), asWords(item, `${path}.${key}`)]);
    return Object.fromEntries(entries);
  }
  throw new Error(`template value ${path} must be a word, a whole number, an address, a list or a plain object`);
}

export type Render = (template: string, values: object) => string;

/**
 * Renders the templates in `folder`, which are code and must be ours. Parsers keep users' text out of the values;
 * this is the second line of defence, so it throws on a value that is not one word, and on printing a missing one.
 */
export function templatesIn(folder: string): Render {
  const environment = new nunjucks.Environment(new nunjucks.FileSystemLoader(folder), {
    autoescape: false,
    throwOnUndefined: true,
    trimBlocks: true,
    lstripBlocks: true,
  });
  return (template, values) => environment.render(template, asWords({ ...values }, 'values') as object);
}

/** The nearest `templates` folder above a module, which is the same one from `src/` and from `dist/`. */
export function templatesNear(moduleUrl: string): Render {
  for (let folder = dirname(fileURLToPath(moduleUrl)); ; folder = dirname(folder)) {
    if (existsSync(join(folder, 'templates'))) return templatesIn(join(folder, 'templates'));
    if (folder === dirname(folder)) throw new Error(`there is no templates folder above ${moduleUrl}`);
  }
}
