import { expect, test } from '@jest/globals';
import { s } from '@keelson/api';
import * as fc from 'fast-check';
import * as E from 'fp-ts/lib/Either.js';
import { operator } from '../operator.ts';
import { groupsOf, usernameOf } from '../user/identity.ts';
import { personOf, userNamesFor } from './claims.ts';

const namesFor = (email: string | undefined, emailUnverified = false) =>
  userNamesFor({ sub: 'x', email, emailUnverified });

test.each([
  ['Alice.Smith@one.example', /^alice\.smith$/],
  ['bob+k8s_ops@one.example', /^bob-k8s-ops$/],
  ['_.odd..one-@one.example', /^odd\.one$/],
  ['用户@one.example', /^user-[0-9a-f]{8}$/],
  [undefined, /^user-[0-9a-f]{8}$/],
])('the User for %s is named %s', (email, name) => {
  expect(namesFor(email)[0]).toMatch(name);
});

test('an unverified address never gets the plain name', () => {
  expect(namesFor('alice@one.example', true)).toEqual(namesFor('alice@one.example').slice(1));
});

test('any address gives legal names', async () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.constantFrom(...'a-._@'.split('')), maxLength: 300, size: 'max' }),
  );
  const property = fc.property(text, (email) =>
    namesFor(email).every((name) => E.isRight(s.objectName().decode(name))),
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ['one', ['one']],
  [
    ['one', 2, 'three'],
    ['one', 'three'],
  ],
  [undefined, []],
])('the groups claim %j gives %j', (roles, groups) => {
  expect(E.toUnion(personOf({ sub: 'x', roles }, 'roles'))).toMatchObject({ groups });
});

test('no prefix and claim add up to a reserved name', () => {
  const naming = { usernameClaim: 'sub', usernamePrefix: '', groupsPrefix: 'sys' } as const;
  expect(E.toUnion(usernameOf({ sub: 'system:kube-scheduler' }, naming))).toMatchObject({ reason: 'ReservedUsername' });
  expect(groupsOf(['tem:masters', 'ops'], naming)).toEqual(['sysops']);
});

test("a username comes from the e-mail address only for the API server's own sign-in", () => {
  const naming = { usernameClaim: 'email', usernamePrefix: '', groupsPrefix: '' } as const;
  expect(usernameOf({ sub: 'x', email: 'a@one.example' }, naming)).toEqual(E.right('a@one.example'));
  expect(E.toUnion(usernameOf({ sub: 'x' }, naming))).toMatchObject({ reason: 'NoUsername' });
  expect(() => operator.parts({ ...naming, oidcIssuer: 'https://id.example' })).toThrow('usernameClaim');
  expect(() => operator.parts({ oidcIssuer: 'http://id.example' })).toThrow('oidcIssuer');
});
