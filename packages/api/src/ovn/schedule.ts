// A CronJob's schedule, as the API server judges it. No npm parser agrees with it, so a test compares the two.

interface Column {
  readonly name: string;
  readonly lowest: number;
  readonly highest: number;
  readonly words?: readonly string[];
}

const COLUMNS: readonly Column[] = [
  { name: 'minute', lowest: 0, highest: 59 },
  { name: 'hour', lowest: 0, highest: 23 },
  { name: 'day of month', lowest: 1, highest: 31 },
  { name: 'month', lowest: 1, highest: 12, words: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ') },
  { name: 'day of week', lowest: 0, highest: 6, words: 'sun mon tue wed thu fri sat'.split(' ') },
];
const MACROS = ['@yearly', '@annually', '@monthly', '@weekly', '@daily', '@midnight', '@hourly'];
const NANOSECONDS: Readonly<Record<string, number>> = {
  ns: 1,
  us: 1e3,
  µs: 1e3,
  μs: 1e3,
  ms: 1e6,
  s: 1e9,
  m: 6e10,
  h: 3.6e12,
};
const DURATION_PART = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h)/gy;
const INT64_LIMIT = 2 ** 63;

export function scheduleProblem(schedule: string): string | undefined {
  if (schedule.includes('TZ')) return "a time zone cannot be set; the schedule follows the controller manager's clock";
  if (schedule.startsWith('@every ')) {
    return isDuration(schedule.slice('@every '.length)) ? undefined : '@every needs a duration, such as 6h or 1h30m';
  }
  if (schedule.startsWith('@'))
    return MACROS.includes(schedule) ? undefined : `use @every or one of ${MACROS.join(', ')}`;
  const fields = schedule.split(/\p{White_Space}+/u).filter(Boolean);
  if (fields.length !== COLUMNS.length) return `expected exactly 5 fields, found ${fields.length}`;
  return COLUMNS.flatMap((column, index) =>
    (fields[index] ?? '').split(',').map((item) => (item === '' ? undefined : itemProblem(item, column))),
  ).find(Boolean);
}

function itemProblem(item: string, column: Column): string | undefined {
  const problem = (text: string): string => `${column.name} ${JSON.stringify(item)} ${text}`;
  const [range = '', step = '1', ...furtherSteps] = item.split('/');
  if (furtherSteps.length > 0 || !((numberOf(step) ?? 0) > 0)) return problem('needs one step of 1 or more');
  const [from = '', to = from, ...furtherEnds] = range.split('-');
  // Whatever follows a wildcard's hyphen is ignored.
  if (from === '*' || from === '?') return undefined;
  const [first, last] = [valueOf(from, column), valueOf(to, column)];
  if (first === undefined || last === undefined || furtherEnds.length > 0) return problem('is not a value or a range');
  if (first > last) return problem('runs backwards');
  return first < column.lowest || last > column.highest
    ? problem(`is outside ${column.lowest}-${column.highest}`)
    : undefined;
}

function numberOf(text: string): number | undefined {
  return /^\+?\d+$/.test(text) && BigInt(text) < INT64_LIMIT ? Number(text) : undefined;
}

function valueOf(text: string, { words = [], lowest }: Column): number | undefined {
  const index = words.indexOf(text.toLowerCase());
  return index >= 0 ? lowest + index : numberOf(text);
}

function isDuration(text: string): boolean {
  const unsigned = text.replace(/^[+-]/, '');
  const parts = [...unsigned.matchAll(DURATION_PART)];
  const total = parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (NANOSECONDS[unit] ?? 0), 0);
  return (
    unsigned === '0' || (parts.length > 0 && parts.map(([part]) => part).join('') === unsigned && total < INT64_LIMIT)
  );
}
