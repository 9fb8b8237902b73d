import assert from 'node:assert/strict';
import { isRecord } from '@keelson/api';
import { ignoring } from '@keelson/reconcile-kit';
import { eventually } from '../wait.ts';
import type { Stage } from './stage.ts';

type Path = readonly string[];

/** Removes each false, zero or empty value that the operator applied to a child, one at a time. Gives those that it put back. */
export async function withRemovedValues(stage: Stage): Promise<string[]> {
  const { transport } = stage.plane.client;
  const operator = await stage.chart.start();
  await stage.play('create');
  await operator.idle();
  const applied = operator.proxy.requests.filter(
    ({ contentType, query }) => contentType?.includes('apply-patch') && !query.has('dryRun'),
  );
  const repaired: string[] = [];
  for (const [path, body] of new Map(applied.map(({ path, body }) => [path, JSON.parse(body) as unknown]))) {
    const read = (): Promise<unknown> => ignoring([404], transport.json({ method: 'GET', path }));
    for (const field of blanksIn(body, [])) {
      const pointer = field.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
      const removal = { body: [{ op: 'remove', path: pointer }], contentType: 'application/json-patch+json' };
      // The server refuses where the value is not stored, is required or cannot change.
      const edited = await ignoring([404, 422], transport.json({ method: 'PATCH', path, ...removal }));
      if (edited === undefined || valueAt(edited, field) !== undefined) continue;
      await eventually(async () => {
        assert.deepEqual(valueAt(await read(), field), valueAt(body, field), path + pointer);
        return true;
      });
      repaired.push(path + pointer);
      // A pass that is still under way would put the next value back by chance.
      await operator.idle();
    }
  }
  await stage.play('remove');
  await operator.kill();
  return repaired;
}

/** An empty list is left out: Kubernetes gives it no meaning of its own. */
function blanksIn(value: unknown, path: Path): Path[] {
  if (!isRecord(value) && !Array.isArray(value)) return value || value === null ? [] : [path];
  const entries = Object.entries(value);
  if (entries.length === 0) return Array.isArray(value) ? [] : [path];
  return entries.flatMap(([key, item]) => blanksIn(item, [...path, key]));
}

function valueAt(value: unknown, path: Path): unknown {
  return path.reduce(
    (at, key) => (Array.isArray(at) ? (at[Number(key)] as unknown) : isRecord(at) ? at[key] : undefined),
    value,
  );
}
