import { existsSync, globSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { repoRoot } from '../paths.ts';

/** A Containerfile, and everything that its result depends on. */
export interface Recipe {
  readonly name: string;
  readonly instructions: readonly string[];
  /** The images named by `FROM` and `COPY --from`, apart from the file's own stages. */
  readonly parents: readonly string[];
  /** The files that it copies, relative to `root`. */
  readonly files: readonly string[];
  readonly root: string;
}

const operatorTemplate = 'operator';

const foldersHolding = (pattern: string, root: string): string[] =>
  globSync(pattern, { cwd: root }).map((file) => basename(dirname(file)));

/** One image for each folder of deploy/images, and one for each operator. */
export const imageNames = (root: string = repoRoot): string[] => {
  const written = foldersHolding('deploy/images/*/Containerfile', root).filter((name) => name !== operatorTemplate);
  const operators = foldersHolding('operators/*/package.json', root).map((name) => `${name}-operator`);
  return [...new Set([...written, ...operators])].sort();
};

export const imageRef = (name: string, tag: string, registry = 'localhost'): string =>
  `${registry}/keelson-${name}:${tag}`;

/** The name of the image of ours that a `FROM` line means, if it means one. */
export const ownImageName = (ref: string): string | undefined => /^localhost\/keelson-([^:@]+)$/.exec(ref)?.[1];

const containerfileOf = (name: string, root: string): string => {
  const known = imageNames(root);
  if (!known.includes(name)) throw new Error(`There is no image "${name}". Choose from: ${known.join(', ')}.`);
  const pathOf = (folder: string): string => join(root, 'deploy/images', folder, 'Containerfile');
  if (existsSync(pathOf(name))) return readFileSync(pathOf(name), 'utf8');
  return readFileSync(pathOf(operatorTemplate), 'utf8').replaceAll('${OPERATOR}', name.replace(/-operator$/, ''));
};

const instructionsOf = (containerfile: string): string[] =>
  containerfile
    .split(/\r?\n/)
    .filter((line) => !/^\s*(#|$)/.test(line))
    .join('\n')
    .replaceAll(/\\[ \t]*\n/g, '')
    .split('\n')
    .map((line) => line.trim());

const operandsOf = (instruction: string): string[] =>
  instruction
    .split(/\s+/)
    .slice(1)
    .filter((word) => !word.startsWith('--'));

const sourceImageOf = (instruction: string): string | undefined =>
  /^FROM\s/i.test(instruction) ? operandsOf(instruction)[0] : /^COPY\s.*--from=(\S+)/i.exec(instruction)?.[1];

const parentsOf = (instructions: readonly string[]): string[] => {
  const stages = instructions.flatMap((line) => /^FROM\s.*\sAS\s+(\S+)$/i.exec(line)?.[1] ?? []);
  const sources = instructions.flatMap((line) => sourceImageOf(line) ?? []);
  return [...new Set(sources)].filter((ref) => ref !== 'scratch' && !stages.includes(ref) && !/^\d+$/.test(ref));
};

const copiesFromContext = (instruction: string): boolean =>
  /^(COPY|ADD)\s/i.test(instruction) && sourceImageOf(instruction) === undefined;

const filesCopiedBy = (instruction: string, root: string): string[] =>
  operandsOf(instruction)
    .slice(0, -1)
    .flatMap((source) => {
      const matches = globSync(source, { cwd: root });
      if (matches.length === 0 && !/[*?[]/.test(source)) {
        throw new Error(
          `"${instruction}" needs ${source}. Paths start at the repository root; make build writes dist.`,
        );
      }
      return matches;
    })
    .flatMap((match) => [match, ...globSync([`${match}/**`, `${match}/**/.*`], { cwd: root })])
    .filter((path) => statSync(join(root, path)).isFile());

export const readRecipe = (name: string, root: string = repoRoot): Recipe => {
  const steps = instructionsOf(containerfileOf(name, root))
    .map((instruction) => ({
      instruction,
      files: copiesFromContext(instruction) ? filesCopiedBy(instruction, root) : undefined,
    }))
    // Docker skips a COPY whose pattern matches nothing, and buildah fails on it.
    .filter(({ files }) => files?.length !== 0);
  const instructions = steps.map(({ instruction }) => instruction);
  const files = [...new Set(steps.flatMap((step) => step.files ?? []))].sort();
  return { name, instructions, parents: parentsOf(instructions), files, root };
};

/** The Containerfile with each parent replaced by the exact build of it to use. */
export const pinParents = (recipe: Recipe, pinned: ReadonlyMap<string, string>): string =>
  recipe.instructions
    .map((instruction) => {
      const parent = sourceImageOf(instruction);
      return parent === undefined ? instruction : instruction.replace(parent, pinned.get(parent) ?? parent);
    })
    .join('\n');
