import type { Draft } from '@keelson/api';
import { Namespace } from '@keelson/api/core';
import { Organization, Project, projectNamespaceOf } from '@keelson/api/iam';
import { allOf, index, invalid, NAME_TAKEN, nothingToDo, type Context, type Step } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';
import { isNamespaceOf, organizationOwning } from './namespace.ts';
import { claimSlot, type Occupancy } from './slots.ts';

const LIMIT_CHECK = 'LimitCheck';
const WITHIN_LIMIT = { reason: 'WithinLimit', message: "the project holds one of its organization's slots" };

const byOrganization = index(Namespace, (namespace) => [organizationOwning(namespace) ?? []].flat());

function foreignNamespaceOf(project: Project, ctx: Context<Project>): Step<string[]> {
  return pipe(
    ctx.get(Namespace, projectNamespaceOf(project)),
    TE.map((found) => (found && !isNamespaceOf(project, found) ? [found.metadata.name] : [])),
  );
}

function observeOccupancy(project: Project, limit: number, ctx: Context<Project>): Step<Occupancy> {
  const organization = project.metadata.namespace;
  return pipe(
    ctx.lookup(byOrganization, organization),
    TE.map((own) => ({ ownNamespaces: own.map(({ metadata }) => metadata.name) })),
    // With no slot free the queue does not matter, and leaving it unread keeps waiting Projects from waking each other.
    TE.bind('projects', ({ ownNamespaces }): Step<readonly Project[]> =>
      ownNamespaces.length >= limit ? TE.right([project]) : ctx.list(Project, organization),
    ),
    TE.bind('foreignNamespaces', ({ projects }) =>
      pipe(
        allOf(projects.map((each) => foreignNamespaceOf(each, ctx))),
        TE.map((names) => names.flat()),
      ),
    ),
  );
}

/** The Organization is Ready only once it has its finalizer, so it cannot vanish after this. */
function awaitSlot(project: Project, limit: number, ctx: Context<Project>): Step<void> {
  const organization = project.metadata.namespace;
  const claim = (occupancy: Occupancy): Step<void> =>
    ctx.step(LIMIT_CHECK, TE.fromEither(claimSlot(project, occupancy, limit)), WITHIN_LIMIT);
  return pipe(
    ctx.requireReady(Organization, organization),
    TE.flatMap(() => observeOccupancy(project, limit, ctx)),
    TE.flatMap(claim),
  );
}

/** Gives the project its namespace, if the name is free and its organization has a slot. Says whether it is new. */
export function admit(
  project: Project,
  wanted: Draft<Namespace>,
  limit: number,
  ctx: Context<Project>,
): Step<{ isNew: boolean }> {
  const { name } = wanted.body.metadata;
  const occupy = pipe(
    ctx.children.apply(wanted),
    TE.tapIO(() => () => {
      ctx.setStatus({ namespace: name });
      ctx.setCondition(LIMIT_CHECK, true, WITHIN_LIMIT);
    }),
  );
  return pipe(
    ctx.get(Namespace, name),
    TE.flatMap((existing): Step<{ isNew: boolean }> => {
      if (existing && isNamespaceOf(project, existing)) return pipe(occupy, TE.as({ isNew: false }));
      if (existing) {
        ctx.setStatus({ namespace: undefined });
        ctx.removeCondition(LIMIT_CHECK);
        return TE.left(invalid(NAME_TAKEN, `namespace ${name} exists and is not this Project's; choose another name`));
      }
      return ctx.exclusively(`projects/${project.metadata.namespace}`, () =>
        pipe(
          awaitSlot(project, limit, ctx),
          // A new namespace holds nothing that trusts an earlier key pair, so it gets a new one.
          TE.tapIO(() => () => ctx.setStatus({ sshPublicKey: undefined })),
          TE.flatMap(() => (project.status?.sshPublicKey === undefined ? nothingToDo : ctx.saveStatus())),
          TE.flatMap(() => occupy),
          TE.as({ isNew: true }),
        ),
      );
    }),
  );
}
