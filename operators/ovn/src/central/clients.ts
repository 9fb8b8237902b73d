import type { StringMap } from '@keelson/api';
import type { OVNCentral } from '@keelson/api/ovn';
import type { Image } from '../shared/image.ts';
import { ANNOTATION_PREFIX, childName } from '../shared/labels.ts';
import { RUN_MOUNT, scriptsMount, tlsMount, TMP_MOUNT, type Mount } from '../shared/pod.ts';
import type { PerDatabase } from './databases.ts';
import { SUFFIX } from './names.ts';

/** What a pod needs to know to be a client of the databases. */
export interface Connection {
  readonly image: Image;
  readonly addresses: PerDatabase<string>;
  readonly incarnations: PerDatabase<number>;
}

export function clientMounts(central: OVNCentral, certificate: string = SUFFIX.client): Mount[] {
  return [
    tlsMount(childName(central, certificate)),
    scriptsMount(childName(central, SUFFIX.scripts)),
    RUN_MOUNT,
    TMP_MOUNT,
  ];
}

/** A client refuses a rebuilt cluster as stale, because its log is shorter. This annotation restarts the client. */
export function incarnationAnnotation(...incarnations: readonly number[]): StringMap {
  return { [`${ANNOTATION_PREFIX}/incarnation`]: incarnations.join(',') };
}
