import { publish } from '../lab/registry.ts';
import { projectVersion } from '../paths.ts';
import type { Target } from '../providers/target.ts';
import { digestOf } from '../system/files.ts';
import { timed } from '../system/progress.ts';
import { run } from '../system/run.ts';
import { buildImages } from './build.ts';
import { buildah } from './buildah.ts';
import { docker, dockerAnswers } from './docker.ts';
import type { Engine } from './engine.ts';
import { exportImage } from './oci.ts';
import { imageRef } from './recipe.ts';

/** Where a set of images is, in the terms of a chart's `image` value. */
export interface LoadedImages {
  readonly registry: string;
  readonly tag: string;
}

export const defaultEngine = async (): Promise<Engine> => {
  if (await dockerAnswers()) return docker;
  if (process.getuid?.() === 0) return buildah;
  throw new Error('Building images needs a running Docker, or root on Debian to use buildah.');
};

const engineFor = ({ provider }: Target): Engine | Promise<Engine> =>
  provider === 'existing' ? defaultEngine() : { lab: buildah, kind: docker }[provider];

/**
 * Builds images and makes them available to a cluster. Their common tag follows their content, so a change rolls the
 * pods, and two checkouts that share a cluster never run each other's code.
 */
export const loadImages = async (target: Target, names: readonly string[]): Promise<LoadedImages> => {
  const engine = await engineFor(target);
  const images = await buildImages(engine, names);
  const tag = `${projectVersion()}-${digestOf(images.map(({ digest }) => digest).sort())}`;
  const registry = target.provider === 'existing' ? target.registry : 'localhost';
  for (const image of images) {
    const ref = imageRef(image.name, tag, registry);
    if (target.provider === 'lab') {
      publish(target.lab.dir, await exportImage(image), [ref, imageRef(image.name, projectVersion())]);
      continue;
    }
    await engine.tag(image.ref, ref);
    await timed(`Loading image ${image.name}`, async () => {
      if (target.provider === 'kind') await run(['kind', 'load', 'docker-image', '--name', target.name, ref]);
      else await engine.push(ref);
    });
  }
  return { registry, tag };
};
