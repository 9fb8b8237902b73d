import { expect, test } from '@jest/globals';
import { APPLIED_ANNOTATION } from '@keelson/api';
import { covers, isCurrent } from './drift.ts';

const annotations = { [APPLIED_ANNOTATION]: 'plan' };
const held = (...names: string[]) => Object.fromEntries(names.map((name) => [`f:${name}`, {}]));
const named = (name: string, fields: object) => ({ [`k:{"name":"${name}"}`]: { '.': {}, 'f:name': {}, ...fields } });
const pod = (container: object) => ({ containers: [{ name: 'c', ...container }] });
const inPod = (fields: object) => ({ 'f:containers': named('c', fields) });

test.each([
  ['nothing changed', { a: 1 }, { a: 1 }, held('a'), true],
  ['the server added a default', { a: 1 }, { a: 1, b: 2 }, held('a'), true],
  ['a value was edited', { a: 1 }, { a: 2 }, held('b'), false],
  ['a value was edited and put back by another', { a: 1 }, { a: 1 }, held('b'), false],
  ['a false that the server does not store', { a: false }, {}, held('a'), true],
  ['a false was removed', { a: false, b: 1 }, { b: 1 }, held('b'), false],
  ['a zero was removed', { a: 0, b: 1 }, { b: 1 }, held('b'), false],
  ['an empty text was removed', { a: '', b: 1 }, { b: 1 }, held('b'), false],
  ['an empty selector was removed', { a: {}, b: 1 }, { b: 1 }, held('b'), false],
  ['the only false of a map without a schema was removed', { a: { b: false } }, { a: {} }, held('a'), false],
  ['the only false of a map without a schema is there', { a: { b: false } }, { a: { b: false } }, held('a'), true],
  ['an atomic selector is stored without its empty map', { a: { matchLabels: {} } }, { a: {} }, held('a'), true],
  ['an empty list, which has no owner', { a: [], b: 1 }, { b: 1 }, held('b'), true],
  ['a field that the plan leaves undefined', { a: undefined, b: 1 }, { a: 5, b: 1 }, held('b'), true],
  ['a false in an item that the server does not store', pod({ tty: false }), pod({}), inPod(held('tty')), true],
  [
    'a false was removed from an item',
    pod({ securityContext: { allowPrivilegeEscalation: false } }),
    pod({ securityContext: {} }),
    inPod({}),
    false,
  ],
  ['another added an item of its own', pod({}), { containers: [{ name: 'mesh' }, { name: 'c' }] }, inPod({}), true],
  ['our item was removed', pod({}), { containers: [{ name: 'mesh' }] }, inPod({}), false],
  [
    "the server defaulted part of an item's key",
    { ports: [{ port: 80 }] },
    { ports: [{ port: 80, protocol: 'TCP' }] },
    { 'f:ports': { 'k:{"port":80,"protocol":"TCP"}': { '.': {}, 'f:port': {} } } },
    true,
  ],
  ['an atomic list was reordered', { a: [1, 2] }, { a: [2, 1] }, held('a'), false],
  [
    'an item of an atomic list gained a field',
    { a: [{ x: 1 }], b: 1 },
    { a: [{ x: 1, y: 2 }], b: 1 },
    held('b'),
    false,
  ],
  ['an atomic map gained a key', { a: { x: '1' } }, { a: { x: '1', y: '2' } }, held('a'), false],
  [
    'a quantity in its stored form',
    { limits: { cpu: '1000m' } },
    { limits: { cpu: '1' } },
    { 'f:limits': held('cpu') },
    true,
  ],
  ['a text that only looks like a quantity', { a: '1000m' }, { a: '1' }, held('a'), false],
])('content: %s', (_, wanted, live, fields, current) => {
  const metadata = { name: 'child', annotations };
  const entry = { object: { metadata, spec: live }, applied: { 'f:spec': fields } };
  expect(isCurrent({ metadata, spec: wanted }, entry)).toBe(current);
});

test.each([
  ['another added a label', { labels: { a: '1' } }, { labels: { a: '1', b: '2' } }, true],
  ['a label was edited', { labels: { a: '1' } }, { labels: { a: '2' } }, false],
  ['an empty label was removed', { labels: { a: '' } }, { labels: {} }, false],
  ['the plan changed', {}, { annotations: { [APPLIED_ANNOTATION]: 'older' } }, false],
  ['the owner has a new UID', { ownerReferences: [{ uid: 'new' }] }, { ownerReferences: [{ uid: 'old' }] }, false],
  ['another added a finalizer', { finalizers: ['a'] }, { finalizers: ['b', 'a'] }, true],
  ['our finalizer was removed', { finalizers: ['a'] }, { finalizers: ['b'] }, false],
])('metadata: %s', (_, wanted, live, current) => {
  const entry = { object: { metadata: { name: 'child', annotations, ...live } }, applied: undefined };
  expect(isCurrent({ metadata: { name: 'child', annotations, ...wanted } }, entry)).toBe(current);
});

test.each([
  [{ a: 1, b: 2 }, { a: 1 }, true],
  [{}, { a: false, b: [], c: { d: '' } }, true],
  [{ a: true }, { a: false }, false],
  [{ a: [1, 2] }, { a: [1] }, false],
])('without field ownership, %j covers %j: %s', (live, wanted, expected) => {
  expect(covers(live, wanted)).toBe(expected);
});
