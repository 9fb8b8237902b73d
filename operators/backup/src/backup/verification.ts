import { falseCondition, timestamp } from '@keelson/api';
import { VERIFY_ANNOTATION } from '@keelson/api/backup';
import { invalid, isStale, nothingToDo, type Done, type Failure, type Step } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { parseManifest } from '../format/manifest.ts';
import { BACKUP_CORRUPT } from '../format/protocol.ts';
import { secondsToCopy } from '../settings.ts';
import { childName } from '../shared/names.ts';
import { sum } from '../shared/sum.ts';
import { VERIFIED } from './health.ts';
import { transfer, type BackupRun } from './run.ts';

const RECHECK_MS = 10_000;

function openRequest({ object, status }: BackupRun): string | undefined {
  const asked = object.metadata.annotations?.[VERIFY_ANNOTATION];
  if (asked !== undefined) return asked === status.verification?.request ? undefined : asked;
  return object.spec.verify && !status.verification ? '' : undefined;
}

/** Answers a request for verification, and gives what Ready should say. A backup that passes is in `bucket`. */
export function verifyIfAsked(
  run: BackupRun,
  manifestText: string,
  bucket: string | undefined,
): Step<E.Either<Failure, Done>> {
  const { object, status } = run;
  const earlier = falseCondition(object, VERIFIED);
  const corruption = earlier && invalid(BACKUP_CORRUPT, earlier.message);
  const asBefore = (done: Done = {}): E.Either<Failure, Done> =>
    corruption ? E.left({ ...corruption, afterMs: done.afterMs }) : E.right(done);
  const request = openRequest(run);
  if (request === undefined) {
    if (run.progress.stage === 'Done') return TE.right(asBefore());
    // The request was withdrawn half-way.
    if (!corruption) run.ctx.removeCondition(VERIFIED);
    return pipe(run.enter('Done'), TE.as(asBefore()));
  }

  const conclude = (verdict: E.Either<Failure, Done>): Step<E.Either<Failure, Done>> => {
    run.set({ verification: { request, time: timestamp() } });
    return pipe(run.enter('Done'), TE.as(verdict));
  };
  const stopped = (failure: Failure): Step<E.Either<Failure, Done>> => {
    if (isStale(failure)) return TE.left(failure);
    if (failure.reason === BACKUP_CORRUPT) {
      run.ctx.setCondition(VERIFIED, false, failure);
      return conclude(E.left(failure));
    }
    // Only a verification that passes clears an earlier finding.
    if (!corruption) run.ctx.setCondition(VERIFIED, 'Unknown', failure);
    if (failure.type === 'Invalid') {
      run.ctx.event('Warning', failure.reason, `the backup could not be verified: ${failure.message}`);
      return conclude(asBefore());
    }
    const holdsReady = object.spec.verify && !status.verification;
    return TE.right(holdsReady ? E.left(failure) : asBefore({ afterMs: failure.afterMs ?? RECHECK_MS }));
  };
  return pipe(
    run.progress.stage === 'Verifying' ? nothingToDo : run.enter('Verifying'),
    TE.flatMap(() => readBack(run, request, manifestText)),
    TE.matchE(stopped, () => {
      run.ctx.setCondition(VERIFIED, true, {
        reason: 'ChecksumsMatch',
        message: 'every disk was read back and unpacked',
      });
      run.set({ bucket: bucket ?? status.bucket });
      return conclude(E.right({}));
    }),
  );
}

function readBack(run: BackupRun, request: string, manifestText: string): Step<unknown> {
  const manifest = parseManifest(manifestText);
  if (E.isLeft(manifest)) return TE.left(invalid('ManifestUnreadable', manifest.left));
  const { compression, disks } = manifest.right;
  const { folder = '', manifestSha256 = '', verification } = run.status;
  const seconds = secondsToCopy(run.settings, sum(disks.map(({ rawSizeBytes }) => rawSizeBytes)));
  const name = childName(run.object.metadata, 'verify', JSON.stringify([request, verification]));
  const work = { verify: { folder, compression, disks, thorough: { manifestSha256 } } };
  return run.within(seconds, 'TransferTimedOut')(transfer(run, name, work, { seconds, meter: run }));
}
