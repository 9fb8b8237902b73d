import assert from 'node:assert/strict';
import { crdOf, type Draft, type Kind } from '@keelson/api';
import { CustomResourceDefinition, Event } from '@keelson/api/core';
import { undecoded } from '@keelson/reconcile-kit';
import { eventually, waitForGone } from '../wait.ts';
import { roll } from './dice.ts';
import { NEIGHBOURS, verdictOn } from './specimens.ts';
import type { Stage } from './stage.ts';

export interface GarbledReport {
  readonly kind: string;
  /** The field that has the wrong type. */
  readonly field: string;
  /** The Ready condition's status and message. Undefined where the API server refuses any status for the object. */
  readonly verdict: string | undefined;
  readonly warning: string | undefined;
}

const namespace = NEIGHBOURS.garbled;
const garbled = { name: 'garbled', namespace };
const SCHEMA_PATH = '/spec/versions/0/schema';
const ANY_OBJECT = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };

/** Plays the scenario beside one undecodable object of each of the operator's kinds, and then deletes those. */
export async function withUndecodableObjects(stage: Stage, seed: number): Promise<GarbledReport[]> {
  const { client } = stage.plane;
  const kinds = stage.scenario.operator
    .parts({})
    .controllers.flatMap(({ status, source }) => (status === 'conditions' ? [source.of] : []));
  await stage.plane.namespace(namespace);
  const stored = await Promise.all(kinds.map(async (kind) => ({ kind, field: await storeGarbled(stage, kind, seed) })));

  const operator = await stage.chart.start();
  const reports: GarbledReport[] = [];
  for (const { kind, field } of stored) {
    const fields = { 'involvedObject.kind': kind.kind, type: 'Warning' };
    const event = await eventually(
      async () => (await client.list(Event, { namespace, fields }))[0] ?? assert.fail(`no Warning for ${kind.kind}`),
    );
    const status = `/namespaces/${namespace}/${kind.plural}/${garbled.name}/status`;
    const refused = operator.proxy.requests.some(({ path, code }) => path.endsWith(status) && code === 422);
    const verdict = refused ? undefined : await verdictOn(stage, kind, garbled);
    reports.push({ kind: kind.kind, field, verdict, warning: event.message });
  }
  await stage.play('create');
  await stage.play('remove');

  for (const kind of kinds) await client.delete(kind, garbled);
  for (const kind of kinds) await waitForGone(client, undecoded(kind), garbled);
  await operator.kill();
  return reports;
}

/** As an upgrade can leave it: stored under a looser schema than today's. Gives the seeded field that is wrong. */
async function storeGarbled({ plane: { client } }: Stage, kind: Kind, seed: number): Promise<string> {
  const fields = Object.entries(kind.definition?.schema.properties?.['spec']?.properties ?? {});
  const [field, schema] = fields[roll(seed, kind.kind, fields.length)] ?? assert.fail(`${kind.kind} has no spec`);
  const spec = { [field]: schema.type === 'boolean' ? 'text' : true };
  const draft = (name: string): Draft => {
    const body = { metadata: { name, namespace }, spec };
    return { kind: undecoded(kind), body };
  };
  const crd = crdOf(kind);
  const setSchema = (value: unknown): Promise<unknown> =>
    client.patch(CustomResourceDefinition, crd.metadata, [{ op: 'replace', path: SCHEMA_PATH, value }]);

  await setSchema(ANY_OBJECT);
  await eventually(() => client.create(draft(garbled.name)));
  await setSchema((crd.spec['versions'] as readonly { schema: unknown }[])[0]?.schema);
  await eventually(() => assert.rejects(client.create(draft('probe'), { dryRun: true })));
  return `spec.${field}`;
}
