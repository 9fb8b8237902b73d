import { KubeVRole } from '@keelson/api/iam';
import { controller } from '@keelson/reconcile-kit';
import * as TE from 'fp-ts/lib/TaskEither.js';

/** A role has no children: each binding compiles it. Unknown names come from the kind's `check`. */
export const roleController = controller(KubeVRole, {
  reconcile: ({ metadata }, ctx) =>
    TE.right({
      message: `can be bound in ${metadata.namespace === ctx.operatorNamespace ? 'every' : 'this'} namespace`,
    }),
});
