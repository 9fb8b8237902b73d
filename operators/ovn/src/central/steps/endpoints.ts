import { Service } from '@keelson/api/core';
import type { OVNCentral } from '@keelson/api/ovn';
import { waiting, type Context, type Failure, type Step } from '@keelson/reconcile-kit';
import { sequenceS } from 'fp-ts/lib/Apply.js';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { failingAs } from '../../shared/steps.ts';
import { databaseAddresses, type Addresses } from '../addresses.ts';
import { perDatabase, type Database, type PerDatabase } from '../databases.ts';
import type { Decisions } from '../decide.ts';
import type { Observed } from '../observe.ts';

const PENDING = 'EndpointsPending';

/** Also stores the status of both databases, with their addresses or with none. */
export function endpointsStep(
  central: OVNCentral,
  { databases }: Observed,
  { records, health }: Decisions,
  ctx: Context<OVNCentral>,
): Step<PerDatabase<Addresses>> {
  const addressesOf = (database: Database, services: readonly Service[]): E.Either<string, Addresses> => {
    const { created, incarnation } = records[database.id];
    // While member 0 may still create the database, a client's write could be lost with it.
    if (!created && incarnation === 0) return E.left(`no ${database.title} member has been ready yet`);
    return databaseAddresses(central, database, databases[database.id].members, services);
  };
  const publish = (addresses?: PerDatabase<Addresses>): void =>
    ctx.setStatus({
      northbound: { ...health.nb.status, ...addresses?.nb },
      southbound: { ...health.sb.status, ...addresses?.sb },
    });

  const work = pipe(
    TE.fromIO<void, Failure>(publish),
    TE.flatMap(() => pipe(ctx.children.list(Service), failingAs(PENDING))),
    TE.flatMapEither((services) =>
      pipe(
        sequenceS(E.Apply)(perDatabase((database) => addressesOf(database, services))),
        E.mapLeft((why) => waiting(PENDING, why)),
      ),
    ),
    TE.tapIO((addresses) => () => publish(addresses)),
  );
  return ctx.step('EndpointsReady', work, {
    reason: 'EndpointsPublished',
    message: 'the status has the addresses of both databases',
  });
}

export const NO_ENDPOINTS = waiting('WaitingForEndpoints', 'the addresses of the databases are not published yet');
