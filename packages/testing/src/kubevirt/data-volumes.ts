import { parseQuantity } from '@keelson/api';
import { BIND_IMMEDIATELY_ANNOTATION, DataVolume } from '@keelson/api/cdi';
import { ConfigMap, PersistentVolumeClaim, Secret, StorageClass } from '@keelson/api/core';
import { controller, messageOf, secretText, type Client, type Controller } from '@keelson/reconcile-kit';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { importImage } from './importer.ts';
import { ownedBy, writeStatus, type World } from './world.ts';

type Status = NonNullable<DataVolume['status']>;
const RESTART_MS = 200;

export function dataVolumeController(world: World): Controller {
  return controller(DataVolume, {
    reconcile: (volume, ctx) => {
      const { s3, http } = volume.spec.source ?? {};
      const settled = ['Succeeded', 'WaitForFirstConsumer'].includes(volume.status?.phase ?? '');
      if (!world.namespaces.has(volume.metadata.namespace) || !(s3 ?? http) || settled) return TE.right({});
      return pipe(
        ctx.call((client) => advance(world, client, volume)),
        TE.flatMap((status) => writeStatus(ctx, DataVolume, volume, status)),
        TE.as({ afterMs: RESTART_MS }),
      );
    },
  });
}

async function advance({ disks, signal }: World, client: Client, volume: DataVolume): Promise<Status> {
  const { namespace, name, annotations = {} } = volume.metadata;
  const storage = volume.spec.storage ?? volume.spec.pvc ?? {};
  const capacity = parseQuantity(storage.resources?.requests?.['storage'] ?? 0) ?? 0;
  if (!volume.status?.phase) {
    const metadata = { namespace, name, ownerReferences: ownedBy(volume) };
    const resources = { requests: { storage: String(capacity) } };
    await client.apply(
      PersistentVolumeClaim.draft({ metadata, spec: { accessModes: ['ReadWriteOnce'], ...storage, resources } }),
    );
    const storageClass =
      storage.storageClassName && (await client.get(StorageClass, { name: storage.storageClassName }));
    const delayed = storageClass && storageClass.volumeBindingMode === 'WaitForFirstConsumer';
    const idle = delayed && !(BIND_IMMEDIATELY_ANNOTATION in annotations);
    return { phase: idle ? 'WaitForFirstConsumer' : 'ImportScheduled', claimName: name, progress: 'N/A' };
  }

  const { s3, http } = volume.spec.source ?? {};
  const { url = '', certConfigMap } = s3 ?? http ?? {};
  const secret = s3?.secretRef ? await client.get(Secret, { namespace, name: s3.secretRef }) : undefined;
  const bundle = certConfigMap ? await client.get(ConfigMap, { namespace, name: certConfigMap }) : undefined;
  const keys = s3 && {
    accessKeyId: secretText(secret, 'accessKeyId') ?? 'missing',
    secretAccessKey: secretText(secret, 'secretKey') ?? 'missing',
  };
  try {
    const source = { url, ca: Object.values(bundle?.data ?? {}), keys, signal };
    await importImage(source, disks.path(namespace, name), capacity);
    return { phase: 'Succeeded', claimName: name, progress: '100.0%' };
  } catch (error) {
    // CDI never gives up, and never says `Failed`.
    const conditions = [{ type: 'Running', status: 'False', reason: 'Error', message: messageOf(error) }];
    const restartCount = (volume.status.restartCount ?? 0) + 1;
    return { phase: 'ImportInProgress', claimName: name, progress: 'N/A', restartCount, conditions };
  }
}
