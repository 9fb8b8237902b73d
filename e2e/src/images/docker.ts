import { join } from 'node:path';
import { run, succeeds } from '../system/run.ts';
import type { Engine } from './engine.ts';

export const dockerAnswers = (): Promise<boolean> => succeeds(['docker', 'version']);

export const docker: Engine = {
  base: (ref) => Promise.resolve(ref),
  ensure: async (ref, make) => {
    if (!(await succeeds(['docker', 'image', 'inspect', ref]))) await make();
  },
  build: async (ref, context) => {
    await run(['docker', 'build', '--tag', ref, '--file', join(context, 'Containerfile'), context]);
  },
  tag: async (ref, alias) => {
    await run(['docker', 'tag', ref, alias]);
  },
  push: async (ref) => {
    await run(['docker', 'push', ref]);
  },
};
