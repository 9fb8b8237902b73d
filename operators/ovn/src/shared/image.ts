import type { PullPolicy } from '@keelson/api/core';
import type { ImageSpec } from '@keelson/api/ovn';

/** In the shape of a container's fields. */
export interface Image {
  readonly image: string;
  readonly imagePullPolicy: PullPolicy;
}

export interface ImageDefaults {
  readonly ovnImage: string;
  readonly rcloneImage: string;
  readonly defaultImagePullPolicy?: PullPolicy;
}

export function resolveImage(
  spec: ImageSpec | undefined,
  which: 'ovnImage' | 'rcloneImage',
  defaults: ImageDefaults,
): Image {
  const image = spec ? `${spec.repository}${spec.digest ? `@${spec.digest}` : `:${spec.tag}`}` : defaults[which];
  const byReference = image.includes('@') ? 'IfNotPresent' : 'Always';
  return { image, imagePullPolicy: spec?.pullPolicy ?? defaults.defaultImagePullPolicy ?? byReference };
}
