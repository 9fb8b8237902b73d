// Objects for tests of the pure plans, with the defaults that the API server would fill in.
import type { Draft, Kind, KubeObject } from '@keelson/api';
import type { Job, Pod } from '@keelson/api/core';
import { OVNCentral, OVNChassis } from '@keelson/api/ovn';
import * as E from 'fp-ts/lib/Either.js';
import type { Member, RaftReport } from '../src/central/members.ts';

export function stored<T extends KubeObject>(kind: Kind<T>, name: string, content: object, metadata: object = {}): T {
  const identity = { name, namespace: 'openstack', uid: `uid-${name}`, ...metadata };
  const decoded = kind.decode({ apiVersion: kind.apiVersion, kind: kind.kind, ...content, metadata: identity });
  if (E.isLeft(decoded)) throw new Error(JSON.stringify(decoded.left));
  return decoded.right;
}

export const aCentral = (spec: object = {}, status?: object) =>
  stored(OVNCentral, 'ovn', { spec: { tls: { issuerRef: { name: 'ca' } }, ...spec }, status });

export const aChassis = (spec: object = {}, status?: object) =>
  stored(OVNChassis, 'main', {
    spec: { centralRef: { name: 'ovn' }, nodeSelector: { role: 'compute' }, ...spec },
    status,
  });

export const anImage = (image: string) => ({ image, imagePullPolicy: 'Never' }) as const;

export function aMember(
  name: string,
  report: Partial<RaftReport> = {},
  { ready = true, image = 'old', annotations = {} } = {},
): Member {
  const status = { conditions: [{ type: 'Ready', status: ready ? 'True' : 'False' }] };
  const pod = { metadata: { name, annotations }, spec: { containers: [{ image }] }, status } as unknown as Pod;
  const usual = {
    incarnation: 0,
    state: 'Connected',
    clusterID: 'one',
    serverID: name,
    role: 'follower',
    leader: '',
    voters: [],
  } as const;
  return { name, pod, report: { ...usual, schemaVersion: '7.0.0', imageSchemaVersion: '7.0.0', ...report } };
}

/** A planned Job as it is once it has run, with the pod that holds its termination message. */
export function ran({ body }: Draft<Job>, type: 'Complete' | 'Failed' | 'Running', message = '') {
  const job = {
    ...body,
    metadata: { ...body.metadata, uid: body.metadata.name },
    status: { conditions: [{ type, status: 'True' }] },
  } as Job;
  const name = job.spec?.template.spec?.containers[0]?.name;
  const status = {
    containerStatuses: [{ name, state: { terminated: { exitCode: Number(type === 'Failed'), message } } }],
  };
  const pod = { metadata: { name, ownerReferences: [{ uid: job.metadata.uid }] }, status } as unknown as Pod;
  return { jobs: [job], jobPods: [pod] };
}
