import { isDeleting } from '@keelson/api';
import { CDI_SECRET_KEYS } from '@keelson/api/cdi';
import { PersistentVolumeClaim, Secret } from '@keelson/api/core';
import { Image, imageSourceOf, type ImageSource } from '@keelson/api/iam';
import {
  byName,
  controller,
  invalid,
  invalidSpec,
  nothingToDo,
  secretText,
  waiting,
  type Reader,
  type Step,
} from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';

const GCS_SECRET_KEYS = ['credentials.json'];

function checkCredentials(reader: Reader, name: string, keys: readonly string[]): Step<void> {
  return pipe(
    reader.get(Secret, name),
    TE.flatMap((secret) => {
      const fix = `it needs ${keys.join(' and ')}`;
      if (!secret) return TE.left(waiting('SecretNotFound', `spec.credentials: Secret ${name} does not exist; ${fix}`));
      const missing = keys.filter((key) => secretText(secret, key) === undefined);
      return missing.length === 0
        ? nothingToDo
        : TE.left(invalid('SecretIncomplete', `spec.credentials: Secret ${name} lacks ${missing.join(' and ')}`));
    }),
  );
}

function checkClaim(reader: Reader, { name, namespace }: NonNullable<ImageSource['pvc']>): Step<unknown> {
  const message = `spec.pvc: PersistentVolumeClaim ${name} does not exist in namespace ${namespace}`;
  return pipe(
    reader.get(PersistentVolumeClaim, name, namespace),
    TE.filterOrElse(
      (claim) => claim !== undefined && !isDeleting(claim),
      () => waiting('PersistentVolumeClaimNotFound', message),
    ),
  );
}

/** CDI retries an import with a bad reference for ever, so the Image says what is missing. It never dials the source. */
export const imageController = controller(Image, {
  reads: [byName(Secret), byName(PersistentVolumeClaim)],
  reconcile: ({ metadata, spec }, ctx) =>
    pipe(
      TE.fromEither(imageSourceOf(spec, metadata.namespace)),
      TE.mapLeft((error) => invalidSpec([error])),
      TE.flatMap((source) => {
        ctx.setStatus({ source });
        if (source.pvc) return checkClaim(ctx, source.pvc);
        if (!spec.credentials) return nothingToDo;
        return checkCredentials(ctx, spec.credentials, source.gcs ? GCS_SECRET_KEYS : CDI_SECRET_KEYS);
      }),
      TE.asUnit,
    ),
});
