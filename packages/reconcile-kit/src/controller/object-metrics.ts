import type { KubeObject, StringMap } from '@keelson/api';
import { Gauge, type Registry } from 'prom-client';
import { decodedOf } from '../cache/visibility.ts';
import type { ObjectGauge } from './definition.ts';
import type { Runner } from './runner.ts';
import { conditionsOf } from './status.ts';

// Only the leader has runners, so replicas do not count an object twice.

const OBJECTS_PER_CHUNK = 200;

const NOT_READY: ObjectGauge<KubeObject> = {
  name: 'keelson_resource_not_ready',
  help: '1 for each object that is not Ready.',
  labelNames: ['reason'],
  samples: (object) => {
    const ready = conditionsOf(object).find(({ type }) => type === 'Ready');
    return ready?.status === 'True' ? [] : [{ value: 1, labels: { reason: ready?.reason ?? 'Unknown' } }];
  },
};

const judged = (runners: readonly Runner[]): Runner[] =>
  runners.filter(({ definition }) => definition.status === 'conditions');

export function registerObjectCounts(registry: Registry, runners: readonly Runner[]): void {
  const gauge = (name: string, help: string, label: string, fill: (gauge: Gauge) => void): Gauge =>
    new Gauge({
      name,
      help,
      labelNames: [label],
      registers: [registry],
      collect() {
        fill(this);
      },
    });
  gauge('keelson_controller_synced', '1 once a controller has listed its objects.', 'controller', (synced) => {
    for (const runner of runners) synced.set({ controller: runner.definition.name }, Number(runner.synced));
  });
  gauge('keelson_resources', 'Objects of each kind.', 'kind', (total) => {
    for (const runner of judged(runners))
      total.set({ kind: runner.definition.source.of.kind }, runner.entries().toArray().length);
  });
}

/** The series of single objects, as Prometheus's text in chunks. A registry would hold all of them several times over. */
export function* objectSeries(runners: readonly Runner[]): Generator<string> {
  if (runners.length === 0) return;
  const objects = judged(runners).flatMap((runner) => Array.from(runner.entries(), ({ object }) => object));
  yield* family(NOT_READY, objects, (object) => ({ kind: object.kind, ...identityOf(object) }));
  for (const runner of runners) {
    for (const gauge of runner.definition.gauges ?? [])
      yield* family(gauge, decodedOf(runner.entries().toArray()), identityOf);
  }
}

function identityOf({ metadata: { namespace = '', name } }: KubeObject): StringMap {
  return { namespace, name };
}

function* family(
  { name, help, labelNames = [], samples }: ObjectGauge<KubeObject>,
  objects: readonly KubeObject[],
  labelsOf: (object: KubeObject) => StringMap,
): Generator<string> {
  yield `\n# HELP ${name} ${escaped(help)}\n# TYPE ${name} gauge\n`;
  for (let start = 0; start < objects.length; start += OBJECTS_PER_CHUNK) {
    const series = new Map<string, number>();
    for (const object of objects.slice(start, start + OBJECTS_PER_CHUNK)) {
      for (const { value, labels } of samples(object)) {
        const own = labelNames.map((label) => [label, labels?.[label] ?? ''] as const);
        series.set(labelText([...Object.entries(labelsOf(object)), ...own]), value);
      }
    }
    yield Array.from(series, ([labels, value]) => `${name}{${labels}} ${value}\n`).join('');
  }
}

function labelText(labels: readonly (readonly [string, string])[]): string {
  return labels.map(([label, value]) => `${label}="${escaped(value).replaceAll('"', '\\"')}"`).join(',');
}

function escaped(text: string): string {
  return text.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
}
