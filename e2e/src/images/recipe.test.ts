import { chmodSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { repoRoot } from '../paths.ts';
import { writeAtomically } from '../system/files.ts';
import { digestOfInputs } from './build.ts';
import { imageNames, pinParents, readRecipe } from './recipe.ts';

let root: string;
const write = (file: string, content = ''): void => writeAtomically(join(root, file), content);

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'keelson-'));
  const template = 'deploy/images/operator/Containerfile';
  write(template, readFileSync(join(repoRoot, template), 'utf8'));
  write('operators/a/package.json');
  write('operators/a/dist/main.mjs');
});
afterEach(() => rmSync(root, { recursive: true }));

test('every folder and every operator is an image, and a wrong name lists them', () => {
  write('deploy/images/tool/Containerfile', 'FROM scratch');
  expect(imageNames(root)).toEqual(['a-operator', 'tool']);
  expect(() => readRecipe('tol', root)).toThrow('Choose from: a-operator, tool.');
});

test("an operator's image holds its bundles, and its templates if it has any", () => {
  expect(readRecipe('a-operator', root).files).toEqual(['operators/a/dist/main.mjs']);
  expect(readRecipe('a-operator', root).instructions.join()).not.toContain('/app/templates');
  write('operators/a/templates/deep/.hidden');
  expect(readRecipe('a-operator', root).files).toContain('operators/a/templates/deep/.hidden');
});

test('a missing input is named', () => {
  rmSync(join(root, 'operators/a/dist'), { recursive: true });
  expect(() => readRecipe('a-operator', root)).toThrow('needs operators/a/dist');
});

test('parents are found in FROM and COPY --from, apart from stages, and pinned', () => {
  write(
    'deploy/images/tool/Containerfile',
    'from localhost/keelson-x AS build\r\n# COPY no /\r\nFROM scratch\r\nCOPY --from=build /a /a\r\nCOPY \\\r\n --from=localhost/keelson-y /b /b\r\n',
  );
  const recipe = readRecipe('tool', root);
  expect(recipe).toMatchObject({ parents: ['localhost/keelson-x', 'localhost/keelson-y'], files: [] });
  const pinned = pinParents(recipe, new Map(recipe.parents.map((parent) => [parent, `${parent}:1`])));
  expect(pinned.match(/keelson-\S+/g)).toEqual(['keelson-x:1', 'keelson-y:1']);
});

test('the digest follows what the image is made of, and nothing else', () => {
  const digest = (containerfile = '') => digestOfInputs(readRecipe('a-operator', root), containerfile);
  const digests = [digest(), digest('FROM other')];
  write('operators/a/src/main.ts', 'not copied');
  expect(digest()).toBe(digests[0]);

  write('operators/a/dist/main.mjs', 'changed');
  digests.push(digest());
  chmodSync(join(root, 'operators/a/dist/main.mjs'), 0o755);
  digests.push(digest());
  write('operators/a/dist/agent.mjs');
  digests.push(digest());
  expect(new Set(digests).size).toBe(5);
});
