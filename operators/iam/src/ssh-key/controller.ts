import { Secret } from '@keelson/api/core';
import { parseSshPublicKey, SSH_KEY_SECRET_PREFIX, SSHKey } from '@keelson/api/iam';
import { controller, invalidSpec, secretData } from '@keelson/reconcile-kit';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';

export const sshKeyController = controller(SSHKey, {
  owns: [Secret],
  summarize: ({ phase, message }) => ({ phase, message }),
  reconcile: ({ metadata, spec }, ctx) => {
    const name = SSH_KEY_SECRET_PREFIX + metadata.name;
    return pipe(
      TE.fromEither(parseSshPublicKey(spec.publicKey)),
      TE.mapLeft((message) => invalidSpec([{ field: 'spec.publicKey', message }])),
      // KubeVirt reads every value as a key, so the Secret holds nothing else.
      TE.tap(({ line }) =>
        ctx.children.apply(Secret.draft({ metadata: { name }, data: secretData({ key: `${line}\n` }) })),
      ),
      TE.map(({ type, fingerprint }) => {
        ctx.setStatus({ secretRef: name, fingerprint });
        return { message: `the ${type} key is in Secret ${name}` };
      }),
    );
  },
});
