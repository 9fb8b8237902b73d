const TABLE = 'inet keelson';
const ELEMENT = /^add element inet keelson (\w+) \{ (\S+) .*$/gm;
const CHAIN = /(?<=^ *chain )\w+/gm;

const elementsOf = (script: string): Map<string, string> =>
  new Map(script.matchAll(ELEMENT).map(([line, map, key]) => [line, `${map} { ${key} }`]));

const chainsOf = (script: string): Set<string> => new Set(script.match(CHAIN));

/**
 * One transaction that takes the kernel from one result of `firewallOf` to another. Hooks and elements that both have stay
 * in place: a deleted chain is emptied before it is unhooked, and a packet that comes between would meet only its policy.
 * Without `loaded`, what the table holds is unknown, and it is made anew.
 */
export function firewallChange(loaded: string | undefined, wanted: string): string {
  if (loaded === undefined) return [`table ${TABLE}`, `delete table ${TABLE}`, wanted].join('\n');
  const [had, needs] = [elementsOf(loaded), elementsOf(wanted)];
  return [
    `flush table ${TABLE}`,
    ...had.entries().flatMap(([line, element]) => (needs.has(line) ? [] : [`delete element ${TABLE} ${element}`])),
    ...[...chainsOf(loaded).difference(chainsOf(wanted))].map((chain) => `delete chain ${TABLE} ${chain}`),
    wanted.replaceAll(ELEMENT, (line) => (had.has(line) ? '' : line)),
  ].join('\n');
}
