import { qualifiedName } from '@keelson/api';
import { OPERATORS, OUR_KINDS } from '@keelson/api/catalogue';
import { rulesOf } from '@keelson/reconcile-kit';
import { expect, test } from '@jest/globals';
import { loadCharts } from './generate.ts';

const charts = await loadCharts();
const names = (kinds) => kinds.map(qualifiedName).sort();

test.each(charts.map((chart) => [chart.operator.name, chart]))(
  'the catalogue describes the chart %s',
  (name, chart) => {
    const entry = OPERATORS.find((operator) => operator.name === name);
    expect(names(entry.kinds)).toEqual(names(chart.kinds));

    const granted = Object.values(rulesOf(chart.operator)).flat();
    const unused = entry.neighbours
      .flatMap(({ kinds }) => kinds)
      .filter(
        ({ group, plural }) =>
          !granted.some((rule) => rule.apiGroups?.includes(group) && rule.resources.includes(plural)),
      );
    expect(names(unused)).toEqual([]);
  },
);

test('the catalogue has no operator without a chart', () => {
  expect(OPERATORS.map(({ name }) => name)).toEqual(charts.map(({ operator }) => operator.name));
});

test('a bare name is enough to tell our kinds apart', () => {
  expect(new Set(OUR_KINDS.map(({ kind }) => kind.toLowerCase())).size).toBe(OUR_KINDS.length);
});
