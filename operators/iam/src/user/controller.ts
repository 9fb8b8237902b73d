import { User } from '@keelson/api/iam';
import { controller, invalid, type Controller, type Done, type Failure } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { usernameOf, usersWithSub, type Naming } from './identity.ts';

function standingOf(user: User, sameSub: readonly User[]): E.Either<Failure, Done> {
  const first = sameSub[0]?.metadata.name ?? user.metadata.name;
  if (first !== user.metadata.name) {
    return E.left(invalid('DuplicateSub', `spec.sub: User ${first} is the same person; delete one of the two`));
  }
  const disabled = sameSub.some(({ spec }) => spec.disabled);
  return E.right(disabled ? { reason: 'Disabled', message: 'tokens are refused, and bindings grant nothing' } : {});
}

export function userController(naming: Naming): Controller {
  return controller(User, {
    reconcile: (user, ctx) => {
      const { operatorNamespace } = ctx;
      if (user.metadata.namespace !== operatorNamespace) {
        return TE.left(
          invalid('WrongNamespace', `a User counts only in namespace ${operatorNamespace}; create it there`),
        );
      }
      const username = usernameOf(user.spec, naming);
      ctx.setStatus({ username: E.isRight(username) ? username.right : undefined });
      return pipe(
        TE.fromEither(username),
        TE.flatMap(() => usersWithSub(ctx, operatorNamespace, user.spec.sub)),
        TE.flatMapEither((sameSub) => standingOf(user, sameSub)),
      );
    },
  });
}
