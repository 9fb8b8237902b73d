import { BackupStorageLocation, type Stage } from '@keelson/api/backup';
import { ConfigMap } from '@keelson/api/core';
import { invalid, type Step } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { folderOf, manifestKeyIn } from '../format/layout.ts';
import { MANIFEST_FILE, parseManifest } from '../format/manifest.ts';
import { BACKUP_CORRUPT } from '../format/protocol.ts';
import { retryLater } from '../jobs/transfer.ts';
import { childName } from '../shared/names.ts';
import { intactText, manifestCopy, manifestCopyName, sha256Of, statusFrom } from './manifest-copy.ts';
import { existing, transfer, type BackupRun } from './run.ts';

/** Ends a backup, given the manifest that is in the bucket. */
export function record(run: BackupRun, folder: string, text: string): Step<Stage> {
  const { object, ctx } = run;
  const { name } = object.metadata;
  const manifest = parseManifest(text);
  if (E.isLeft(manifest)) return TE.left(invalid('ManifestUnreadable', `${manifestKeyIn(folder)}: ${manifest.left}`));
  const { vmName } = manifest.right;
  if (vmName !== object.spec.vmName)
    return TE.left(invalid('InvalidSpec', `spec.vmName: the backup in spec.importFrom is of VM ${vmName}`));
  return pipe(
    ctx.children.apply(ConfigMap.draft(manifestCopy(name, folder, text))),
    TE.map((): Stage => {
      run.set(statusFrom(name, folder, manifest.right, text));
      return 'Done';
    }),
  );
}

function fetchJobName({ object }: BackupRun): string {
  return childName(object.metadata, 'fetch');
}

function fetchManifest(run: BackupRun, key: string): Step<string> {
  return pipe(
    transfer(run, fetchJobName(run), { fetch: { key } }),
    TE.map(({ manifest = '' }) => manifest),
  );
}

/** Makes the object stand for a backup that is in the bucket already. */
export function adopt(run: BackupRun, manifestKey: string): Step<Stage> {
  const folder = folderOf(manifestKey);
  return pipe(
    run.ctx.require(BackupStorageLocation, run.object.spec.storageLocation),
    TE.tapIO(
      ({ spec }) =>
        () =>
          run.set({ bucket: spec.bucket }),
    ),
    TE.flatMap(() => existing(run, ConfigMap, manifestCopyName(run.object.metadata.name, folder))),
    TE.flatMap((copy) => {
      const text = copy?.data?.[MANIFEST_FILE];
      return text === undefined ? fetchManifest(run, manifestKey) : TE.right(text);
    }),
    TE.flatMap((text) => record(run, folder, text)),
  );
}

/** Gives the manifest, and brings its ConfigMap back from the bucket if that was deleted or edited. */
export function keepManifestCopy(run: BackupRun): Step<string> {
  const { object, ctx, status } = run;
  const { folder = '', manifestConfigMap, manifestSha256, vmManifestKey = '' } = status;
  const refetched = pipe(
    fetchManifest(run, vmManifestKey),
    TE.filterOrElse(
      (text) => sha256Of(text) === manifestSha256,
      () => invalid(BACKUP_CORRUPT, `${vmManifestKey} has been changed, and its ConfigMap is lost too`),
    ),
    retryLater(ctx, fetchJobName(run)),
    TE.tapIO(() => () => (run.needsAnotherPass = true)),
  );
  return pipe(
    existing(run, ConfigMap, manifestConfigMap),
    TE.flatMap((copy) => {
      const text = intactText(copy, manifestSha256);
      return text === undefined ? refetched : TE.right(text);
    }),
    TE.tap((text) => ctx.children.apply(ConfigMap.draft(manifestCopy(object.metadata.name, folder, text)))),
  );
}
