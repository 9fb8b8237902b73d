import { timestamp } from '@keelson/api';
import { IMPORT_ANNOTATION, VMBackup, type BackupStorageLocation } from '@keelson/api/backup';
import {
  digest,
  ignoring,
  isStale,
  unlessEmpty,
  type Context,
  type Done,
  type Failure,
  type Step,
} from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import type { Listing } from '../format/protocol.ts';
import { retryLater, runTransfer } from '../jobs/transfer.ts';
import type { Settings } from '../settings.ts';
import { childName } from '../shared/names.ts';
import { namespaceFolder, type Destination } from './destination.ts';
import { planImport } from './import-plan.ts';

interface Importing {
  readonly location: BackupStorageLocation;
  readonly destination: Destination;
  readonly ctx: Context<BackupStorageLocation>;
  readonly settings: Settings;
}

type ImportState = NonNullable<NonNullable<BackupStorageLocation['status']>['import']>;

const IMPORTED = 'Imported';
const MAX_PROBLEMS = 10;
const MAX_PROBLEM_LENGTH = 1500;
const RETRY_MS = 10_000;

/** Reads the bucket a page at a time. It has a condition of its own, and never makes the location unready. */
export function importBackups(importing: Importing): Step<Done> {
  const { location, destination, ctx, settings } = importing;
  const { spec, metadata, status } = location;
  if (!spec.import) {
    ctx.setStatus({ import: undefined });
    ctx.removeCondition(IMPORTED);
    return TE.right({});
  }
  const request = digest([metadata.generation, metadata.annotations?.[IMPORT_ANNOTATION]]);
  const state = status?.import?.request === request ? status.import : { request, found: 0, unreadable: 0 };
  if (state.completionTime) return TE.right({});

  const prefix = namespaceFolder(spec, spec.import.fromNamespace ?? metadata.namespace);
  const name = childName(metadata, 'import', request + (state.cursor ?? ''));
  const work = { list: { prefix, cursor: state.cursor } };
  return pipe(
    runTransfer(ctx, settings, { name, destination, work, seconds: settings.stageTimeoutSeconds }),
    retryLater(ctx, name),
    TE.flatMap(({ listing = { manifests: [], problems: [] } }) => takePage(importing, state, listing)),
    TE.map((next): Done => {
      ctx.setStatus({ import: next });
      reportImport(ctx, next, prefix);
      // For the next page, or to prune the last one's Job.
      return { afterMs: 0 };
    }),
    TE.orElse((failure: Failure) => {
      if (isStale(failure)) return TE.left(failure);
      ctx.setCondition(IMPORTED, false, failure);
      return TE.right({ afterMs: failure.afterMs ?? RETRY_MS });
    }),
  );
}

function takePage({ location, ctx }: Importing, state: ImportState, listing: Listing): Step<ImportState> {
  return pipe(
    ctx.list(VMBackup, location.metadata.namespace),
    TE.map((existing) => planImport(location, listing, existing)),
    TE.tap(({ drafts }) =>
      ctx.call(async (client) => {
        // A manifest's copy may be there from an earlier try. A VMBackup's name may not: that needs a new plan.
        for (const draft of drafts) await ignoring(draft.kind.kind === 'ConfigMap' ? [409] : [], client.create(draft));
      }),
    ),
    TE.map(({ found, problems }) => {
      const shown = [...(state.problems ?? []), ...problems.map((text) => text.slice(0, MAX_PROBLEM_LENGTH))];
      return {
        request: state.request,
        found: state.found + found,
        unreadable: state.unreadable + problems.length,
        problems: unlessEmpty(shown.slice(0, MAX_PROBLEMS)),
        cursor: listing.cursor,
        completionTime: listing.cursor === undefined ? timestamp() : undefined,
      };
    }),
  );
}

function reportImport(ctx: Importing['ctx'], state: ImportState, prefix: string): void {
  const { found, unreadable, problems = [], completionTime } = state;
  const message = `backups found under ${prefix}: ${found}`;
  if (!completionTime) ctx.setCondition(IMPORTED, false, { reason: 'Importing', message: `${message} so far` });
  else if (unreadable > 0)
    ctx.setCondition(IMPORTED, true, {
      reason: 'SomeUnreadable',
      message: `${message}; ${unreadable} more cannot be read, such as ${problems[0]}`,
    });
  else if (found > 0) ctx.setCondition(IMPORTED, true, { reason: 'Imported', message });
  else
    ctx.setCondition(IMPORTED, true, {
      reason: 'NothingFound',
      message: `${message}; check spec.prefix and spec.import.fromNamespace`,
    });
}
