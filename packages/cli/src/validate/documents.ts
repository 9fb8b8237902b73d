import { messageOf } from '@keelson/reconcile-kit';
import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments } from 'yaml';
import type { Document, Tags, YAMLError } from 'yaml';
import type { Path } from './paths.ts';

export interface Position {
  readonly line: number;
  readonly column: number;
}

export type SyntaxProblem = Position & { readonly message: string };

export interface ParsedDocument {
  readonly value: unknown;
  /** With any of these, there is no value. */
  readonly errors: readonly SyntaxProblem[];
  readonly repeatedKeys: readonly SyntaxProblem[];
  /** Where a field is, or else its nearest parent that exists. */
  locate(this: void, path: Path): Position;
}

const MAX_ALIAS_EXPANSIONS = 10_000;

/** kubectl reads YAML 1.1, where `no` is false, but leaves dates and the likes of `65000:10` as text. */
function kubectlTags(tags: Tags): Tags {
  return tags.filter((tag) => typeof tag === 'string' || !(tag.format === 'TIME' || tag.tag.endsWith(':timestamp')));
}

export function parseDocuments(text: string): ParsedDocument[] {
  const lines = new LineCounter();
  lines.addNewLine(0);
  for (const { index } of text.matchAll(/\n/g)) lines.addNewLine(index + 1);

  return splitJsonStream(text).flatMap(({ start, end }) => {
    const part = text.slice(start, end);
    const positionAt = (offset: number): Position => {
      const { line, col } = lines.linePos(start + offset);
      return { line, column: col };
    };
    // Pretty errors would quote the file, which may hold a Secret.
    const options = { version: '1.1', customTags: kubectlTags, prettyErrors: false, logLevel: 'error' } as const;
    return parseAllDocuments(part, options).map((document) => read(document, part, positionAt));
  });
}

function read(document: Document.Parsed, text: string, positionAt: (offset: number) => Position): ParsedDocument {
  const problemOf = (error: YAMLError): SyntaxProblem => ({
    ...positionAt(error.pos[0]),
    message: explain(error, text),
  });
  const { repeated = [], fatal = [] } = Object.groupBy(document.errors, ({ code }) =>
    code === 'DUPLICATE_KEY' ? 'repeated' : 'fatal',
  );
  const locate = (path: Path): Position => positionAt(offsetOf(document, path));
  const parsed = { value: undefined, repeatedKeys: repeated.map(problemOf), locate };
  // Later errors mostly follow from the first.
  if (fatal[0]) return { ...parsed, errors: [problemOf(fatal[0])] };
  try {
    const value: unknown = document.toJS({ maxAliasCount: MAX_ALIAS_EXPANSIONS });
    // The round trip is kubectl's too, and refuses an alias that contains itself.
    return { ...parsed, value: JSON.parse(JSON.stringify(value)), errors: [] };
  } catch (error) {
    return { ...parsed, errors: [{ ...locate([]), message: messageOf(error).split('\n')[0] ?? '' }] };
  }
}

const HINTS: readonly (readonly [RegExp, string])[] = [
  [/^```/m, 'remove the Markdown fence around it'],
  [/^\s*(\/\/|\/\*)/m, 'remove the comment: only YAML has them, and they start with #'],
  [/\{\{/, 'if this is a template, render it first'],
  [/[\u00a0\u2000-\u200b\u3000]/, 'replace the non-breaking or invisible space nearby with a plain one'],
  [/[‘’“”]/, 'replace the curly quotes nearby with straight ones'],
  [/^ *[\w.-]+:[^\s/]/m, 'put a space after the colon'],
];

function explain({ code, message, pos: [offset] }: YAMLError, text: string): string {
  const lineEnd = text.indexOf('\n', offset);
  const rest = text.slice(offset, lineEnd < 0 ? undefined : lineEnd);
  if (code === 'DUPLICATE_KEY') return `${rest.split(':')[0]} is given twice; keep one, or put --- between two objects`;
  if (code === 'TAB_AS_INDENT') return 'is indented with a tab; use spaces';
  const nearby =
    text
      .slice(Math.max(0, offset - 1000), offset)
      .split('\n')
      .slice(-2)
      .join('\n') + rest;
  const hint =
    HINTS.find(([pattern]) => pattern.test(nearby))?.[1] ?? 'check the indentation, quotes and brackets here';
  return `is not valid YAML or JSON (${message.replace(/: ".*/s, '')}); ${hint}`;
}

function offsetOf(document: Document.Parsed, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range[0] ?? document.range[0];
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node)
      ? node.items.findLast(({ key }) => isScalar(key) && String(key.value) === step)
      : undefined;
    const marker: unknown = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
    node = pair ? pair.value : marker;
  }
  return offset;
}

/** JSON objects one after another, as `jq` prints them, are not YAML. Any other text stays whole. */
function splitJsonStream(text: string): { start: number; end: number }[] {
  const whole = [{ start: 0, end: text.length }];
  if (!/^\s*\{\s*"/.test(text)) return whole;
  const parts: typeof whole = [];
  let [start, depth, quoted] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (quoted && character === '\\') at++;
    else if (character === '"') quoted = !quoted;
    else if (quoted) continue;
    else if (character === '{') start = depth++ === 0 ? at : start;
    else if (character === '}' && --depth === 0) parts.push({ start, end: at + 1 });
    else if (depth <= 0 && character.trim() !== '') return whole;
  }
  return depth === 0 ? parts : whole;
}
