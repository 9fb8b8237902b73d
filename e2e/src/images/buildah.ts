import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDir } from '../paths.ts';
import { runContained } from '../system/contained.ts';
import { digestOf, withScratchDir } from '../system/files.ts';
import { withLock } from '../system/lock.ts';
import { timed } from '../system/progress.ts';
import { run, succeeds, type Command } from '../system/run.ts';
import type { Engine } from './engine.ts';
import { localBase } from './local-bases.ts';

export const imageCache = (...path: string[]): string => join(cacheDir(), 'images', ...path);

export const storageOptions = (): string[] => ['--root', imageCache('storage'), '--runroot', imageCache('run')];

export const buildahCommand = (...args: string[]): Command => [
  'unshare',
  '--mount',
  'buildah',
  ...storageOptions(),
  ...args,
];

/** Newer buildah raises these limits unless told, which fails where the host is itself a container. */
const currentLimits = (): string[] => {
  const limits = readFileSync('/proc/self/limits', 'utf8');
  return Object.entries({ nproc: 'processes', nofile: 'open files' }).map(([name, label]) => {
    const hard = new RegExp(`^Max ${label} +\\S+ +(\\d+)`, 'm').exec(limits)?.[1] ?? -1;
    return `--ulimit=${name}=${hard}:${hard}`;
  });
};

export const buildah: Engine = {
  base: async (publicRef) => {
    const base = await localBase(publicRef, (parent) => buildah.base(parent));
    const ref = `localhost/base/${base.name}:${base.digest}`;
    await buildah.ensure(ref, () =>
      withScratchDir((context) =>
        timed(`Making the ${base.name} base image`, async () => {
          await base.prepare(context);
          await buildah.build(ref, context);
        }),
      ),
    );
    return ref;
  },
  ensure: (ref, make) =>
    withLock(imageCache('locks', digestOf([ref])), ref, async () => {
      if (!(await succeeds(buildahCommand('inspect', '--type', 'image', ref)))) await make();
    }),
  build: async (ref, context) => {
    const options = ['--isolation', 'chroot', '--pull-never', '--layers', '--force-rm', '--tag', ref];
    await runContained(['buildah', ...storageOptions(), 'build', ...options, ...currentLimits(), context]);
  },
  tag: async (ref, alias) => {
    await run(buildahCommand('tag', ref, alias));
  },
  push: async (ref) => {
    await run(buildahCommand('push', ref));
  },
};
