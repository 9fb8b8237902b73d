import { describe, expect, test } from '@jest/globals';
import type { StatefulSet } from '@keelson/api/core';
import { aCentral, aMember, anImage } from '../../test/fixtures.ts';
import { NORTHBOUND } from './databases.ts';
import { lastReport, type Member } from './members.ts';
import { advance } from './record.ts';
import { planMembers } from './statefulset.ts';

describe('the record', () => {
  const fresh = { incarnation: 0, created: false };
  const sighting = (members: Member[], requested = 0, set?: object) => ({
    members,
    requested,
    set: set as StatefulSet | undefined,
  });

  test('takes the cluster ID of the majority, and then keeps it', () => {
    const [one, other] = [aMember('a'), aMember('b', { clusterID: 'two' })];
    expect(advance(fresh, sighting([one, other]))).toEqual({ incarnation: 0, created: true });
    const record = advance(fresh, sighting([one, other, aMember('c')]));
    expect(advance(record, sighting([other])).clusterID).toBe('one');
  });

  test('a member that is only joining, or from another incarnation, has created nothing', () => {
    expect(advance(fresh, sighting([aMember('a', { state: 'Joining' }), aMember('b', { incarnation: 1 })]))).toEqual(
      fresh,
    );
  });

  test('a rebuild begins only when the StatefulSet is scaled down and the last pod has gone', () => {
    const record = { incarnation: 0, created: true, clusterID: 'one' };
    const set = (replicas: number) => ({
      metadata: { generation: 2 },
      spec: { replicas },
      status: { observedGeneration: 2, replicas: 0 },
    });
    expect(advance(record, sighting([{ name: 'a' }], 1, set(3)))).toEqual(record);
    expect(advance(record, sighting([aMember('a')], 1, set(0)))).toEqual(record);
    expect(advance(record, sighting([{ name: 'a' }], 1, set(0)))).toEqual({ incarnation: 1, created: false });
  });
});

describe('a roll', () => {
  const settings = (image: string) => ({ image: anImage(image), incarnation: 0, stopping: false });
  const annotationsOf = (image: string) =>
    (planMembers(aCentral(), NORTHBOUND, settings(image), []).set.body as StatefulSet).spec?.template.metadata
      ?.annotations;

  test.each([
    ['old old old', 'RollingUpdate', []],
    ['old old !new', 'RollingUpdate', []],
    ['old !new new', 'RollingUpdate', []],
    ['!new old new', 'OnDelete', []],
    ['!old old old', 'OnDelete', ['0']],
    ['!old !old !new', 'RollingUpdate', ['0', '1']],
  ])('over %s (! is down) uses %s and replaces %j itself', (layout, type, stuck) => {
    const members = layout
      .split(' ')
      .map((word, ordinal) =>
        aMember(`${ordinal}`, {}, { ready: !word.startsWith('!'), annotations: annotationsOf(word.replace('!', '')) }),
      );
    const plan = planMembers(aCentral(), NORTHBOUND, settings('new'), members);
    expect((plan.set.body as StatefulSet).spec?.updateStrategy?.type).toBe(type);
    expect(plan.stuck.map(({ metadata }) => metadata.name)).toEqual(stuck);
  });
});

test('the last report counts, and not one that a client got ovsdb-server to quote', () => {
  const line = (role: string) =>
    `2026-01-01T00:00:00Z|keelson|raft-report ${JSON.stringify(aMember('a', { role }).report)}`;
  expect(
    lastReport(
      [line('candidate'), line('leader'), `2026-01-01T00:00:01Z|00007|jsonrpc|WARN|bad request ${line('forged')}`].join(
        '\n',
      ),
    )?.role,
  ).toBe('leader');
  expect(lastReport('2026-01-01T00:00:00Z|keelson|raft-report {"state":1}')).toBeUndefined();
});
