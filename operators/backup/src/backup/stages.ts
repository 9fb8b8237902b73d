import { decodeJson } from '@keelson/api';
import type { Stage } from '@keelson/api/backup';
import { ConfigMap, Job } from '@keelson/api/core';
import * as kubevirt from '@keelson/api/kubevirt';
import { digest, invalid, nothingToDo, unlessEmpty, waiting, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { manifestDraft, manifestText, type ManifestDraft } from '../format/manifest.ts';
import type { ExporterSettings, Outcome } from '../format/protocol.ts';
import { awaitJob, jobState } from '../jobs/transfer.ts';
import { namespaceFolder } from '../location/destination.ts';
import { destinationOf } from '../location/resolve.ts';
import { secondsToCopy } from '../settings.ts';
import { bounded } from '../shared/deadline.ts';
import { childName, compactTime } from '../shared/names.ts';
import { sum } from '../shared/sum.ts';
import { knownVms } from '../shared/virtual-machines.ts';
import { bytesToCopy, draftManifest, requestedBytes } from './capture.ts';
import { addressesOf, exporterServices, exportNameFor, exportOf, linksOf, podsByExport } from './export.ts';
import { adopt, record } from './record.ts';
import { existing, transfer, type BackupRun } from './run.ts';

const { VirtualMachine, VirtualMachineExport, VirtualMachineInstance } = kubevirt;
const { VirtualMachineSnapshot, VirtualMachineSnapshotContent } = kubevirt;

const DRAFT_KEY = 'draft.json';
/** KubeVirt writes a status on its first look at an export, or never. */
const EXPORT_STATUS_SECONDS = 180;
/** So that our own deadlines, which give a reason, come before KubeVirt deletes the export. */
const TTL_MARGIN_SECONDS = 3600;

export const BACKUP_STAGES = { Preparing: prepare, Snapshotting: snapshot, Exporting: awaitExport, Uploading: upload };

function prepare(run: BackupRun): Step<Stage> {
  const { object, ctx, settings } = run;
  const { spec, metadata } = object;
  const deadline = run.within(settings.startTimeoutSeconds, 'NotStarted');
  if (spec.importFrom) return deadline(adopt(run, spec.importFrom));
  return pipe(
    destinationOf(ctx, spec.storageLocation),
    TE.tap(() => ctx.require(knownVms, spec.vmName)),
    // Without exports, a snapshot would be taken for nothing.
    TE.tap(() => ctx.children.list(VirtualMachineExport)),
    deadline,
    TE.map((destination): Stage => {
      const id = `${compactTime(metadata.creationTimestamp)}-${digest(metadata.uid, 12)}`;
      const folder = `${namespaceFolder(destination.spec, metadata.namespace)}${metadata.name}/${id}/`;
      run.set({ bucket: destination.spec.bucket, folder, snapshotName: childName(metadata, 'snapshot') });
      return 'Snapshotting';
    }),
  );
}

function snapshot(run: BackupRun): Step<Stage> {
  const { object, ctx, settings, status } = run;
  const metadata = { name: status.snapshotName ?? '' };
  const source = { apiGroup: VirtualMachine.group, kind: VirtualMachine.kind, name: object.spec.vmName };
  const spec = { source, failureDeadline: `${settings.startTimeoutSeconds}s` };
  const deadline = (bytes = 0): ReturnType<BackupRun['within']> =>
    run.within(secondsToCopy(settings, bytes), 'SnapshotTimedOut');
  return pipe(
    TE.Do,
    TE.bind('snapshot', () => ctx.children.ensure(VirtualMachineSnapshot, metadata, () => ({ metadata, spec }))),
    TE.bind('content', ({ snapshot: taken }) => contentOf(run, taken)),
    deadline(),
    TE.flatMap(({ snapshot: taken, content }) => {
      const claims = (content?.spec.volumeBackups ?? []).map((backup) => requestedBytes(backup.persistentVolumeClaim));
      const ready = taken.status?.readyToUse && content ? pinDraft(run, taken, content) : notReady(taken);
      return deadline(sum(claims))(ready);
    }),
  );
}

function contentOf(
  { ctx }: BackupRun,
  { metadata: { namespace }, status }: kubevirt.VirtualMachineSnapshot,
): Step<kubevirt.VirtualMachineSnapshotContent | undefined> {
  const name = status?.virtualMachineSnapshotContentName;
  return name ? ctx.call((client) => client.get(VirtualMachineSnapshotContent, { namespace, name })) : nothingToDo;
}

function notReady({ metadata, status }: kubevirt.VirtualMachineSnapshot): Step<never> {
  const { phase = 'new', error, conditions = [] } = status ?? {};
  const causes = [error?.message, ...conditions.filter(({ type }) => type !== 'Ready').map(({ reason }) => reason)];
  const why = [...new Set(causes.filter(Boolean))].join('; ');
  const message = `snapshot ${metadata.name} is ${phase === 'Succeeded' ? 'taken, and not ready to use' : phase}${why && `: ${why}`}`;
  return TE.left(phase === 'Failed' ? invalid('SnapshotFailed', message) : waiting('SnapshotNotReady', message));
}

/** The draft is stored once, so the Job and the operator agree on it even across an upgrade. */
function pinDraft(
  run: BackupRun,
  taken: kubevirt.VirtualMachineSnapshot,
  content: kubevirt.VirtualMachineSnapshotContent,
): Step<Stage> {
  const { object, ctx } = run;
  const { namespace, uid } = object.metadata;
  const metadata = { name: childName(object.metadata, 'draft') };
  return pipe(
    ctx.call((client) => client.get(VirtualMachineInstance, { namespace, name: object.spec.vmName })),
    TE.flatMapEither((instance) =>
      draftManifest({ ...object, status: run.status }, { snapshot: taken, content, instance }),
    ),
    TE.tap((draft) => ctx.children.apply(ConfigMap.draft({ metadata, data: { [DRAFT_KEY]: JSON.stringify(draft) } }))),
    TE.map(({ consistency, warnings, disks }): Stage => {
      run.set({ consistency, warnings: unlessEmpty(warnings) });
      if (disks.length === 0) return readyToUpload(run, []);
      run.set({ exportName: exportNameFor(uid) });
      return 'Exporting';
    }),
  );
}

function readyToUpload(run: BackupRun, disks: ManifestDraft['disks']): Stage {
  run.set({ partialObjects: disks.map(({ file }) => `${run.status.folder}${file}`) });
  return 'Uploading';
}

function pinnedDraft(run: BackupRun): Step<ManifestDraft> {
  const name = childName(run.object.metadata, 'draft');
  return pipe(
    existing(run, ConfigMap, name),
    run.within(run.settings.stageTimeoutSeconds, 'WorkLost'),
    TE.flatMapNullable(
      (pinned) => decodeJson(manifestDraft, pinned?.data?.[DRAFT_KEY]),
      () => invalid('WorkLost', `ConfigMap ${name} was removed or changed while the backup ran`),
    ),
  );
}

function awaitExport(run: BackupRun): Step<Stage> {
  const { ctx, settings, status, progress } = run;
  const { exportName: name = '', snapshotName = '' } = status;
  return pipe(
    pinnedDraft(run),
    TE.flatMap((draft) => {
      const seconds = secondsToCopy(settings, bytesToCopy(draft));
      const silence = { since: progress.since, seconds: EXPORT_STATUS_SECONDS, reason: 'ExportTimedOut' };
      return pipe(
        existing(run, VirtualMachineSnapshot, snapshotName),
        TE.filterOrElse(Boolean, () =>
          invalid('WorkLost', `snapshot ${snapshotName} was removed while the backup ran`),
        ),
        TE.flatMap(() =>
          ctx.children.ensure(VirtualMachineExport, { name }, () =>
            exportOf(name, snapshotName, 2 * seconds + TTL_MARGIN_SECONDS),
          ),
        ),
        TE.flatMapEither((vmExport) => linksOf(vmExport, draft.disks)),
        TE.mapLeft((failure) => (failure.reason === 'ExportHasNoStatus' ? bounded(failure, silence) : failure)),
        run.within(seconds, 'ExportTimedOut'),
        TE.map(() => readyToUpload(run, draft.disks)),
      );
    }),
  );
}

function upload(run: BackupRun): Step<Stage> {
  return pipe(
    pinnedDraft(run),
    TE.flatMap((draft) => {
      const seconds = secondsToCopy(run.settings, bytesToCopy(draft));
      return pipe(
        uploadOutcome(run, draft, seconds),
        TE.flatMapNullable(
          ({ uploaded }) => uploaded,
          () => invalid('TransferFailed', 'the upload Job ended without saying what it had written'),
        ),
        TE.flatMap((result) => record(run, run.status.folder ?? '', manifestText(draft, result))),
        run.within(seconds, 'TransferTimedOut'),
      );
    }),
  );
}

/** A Job that has ended speaks for itself, whatever has become of the export and the location since. */
function uploadOutcome(run: BackupRun, draft: ManifestDraft, seconds: number): Step<Outcome> {
  const { object, ctx, settings, status } = run;
  const name = childName(object.metadata, 'upload');
  const keepRunning = pipe(
    exporterOf(run, draft),
    TE.flatMap(({ tokenSecret, ...exporter }) =>
      transfer(
        run,
        name,
        { upload: { folder: status.folder ?? '', draft, exporter } },
        { seconds, tokenSecret, meter: run },
      ),
    ),
  );
  return pipe(
    existing(run, Job, name),
    TE.flatMap((job) =>
      job
        ? pipe(
            jobState(ctx, job),
            TE.flatMap(({ type }) =>
              type === 'running' || type === 'starting' ? keepRunning : awaitJob(ctx, settings, job, run),
            ),
          )
        : keepRunning,
    ),
  );
}

function exporterOf(
  run: BackupRun,
  { disks }: ManifestDraft,
): Step<ExporterSettings & { readonly tokenSecret?: string }> {
  const { object, ctx, status } = run;
  if (disks.length === 0) return TE.right({ ca: '', urls: {}, addresses: [] });
  const name = status.exportName;
  const lost = invalid('ExportLost', `export ${name} expired or was removed before the upload had ended`);
  return pipe(
    existing(run, VirtualMachineExport, name),
    TE.flatMapNullable(
      (vmExport) => vmExport,
      () => lost,
    ),
    TE.flatMapEither((vmExport) => linksOf(vmExport, disks)),
    TE.bind('service', ({ serviceName }) => ctx.get(exporterServices, serviceName)),
    TE.bind('pods', () => ctx.lookup(podsByExport, `${object.metadata.namespace}/${name}`)),
    TE.map(({ ca, urls, tokenSecret, service, pods }) => ({
      ca,
      urls,
      tokenSecret,
      addresses: addressesOf(service, pods),
    })),
    TE.filterOrElse(
      ({ addresses }) => addresses.length > 0,
      () => waiting('ExportNotReady', `export ${name} has no running pod`),
    ),
  );
}
