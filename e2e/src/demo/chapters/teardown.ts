import type { Kind } from '@keelson/api';
import { Namespace } from '@keelson/api/core';
import { Organization, Project } from '@keelson/api/iam';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { OVNChassis } from '@keelson/api/ovn';
import type { Target } from '@keelson/reconcile-kit';
import { EXTERNAL_NETWORKS, kubeOvnKinds } from '@keelson/testing/kube-ovn';
import type { Cluster } from '../../harness/cluster.ts';
import { hasRealNeighbour } from '../../harness/neighbours.ts';
import { lines } from '../../system/run.ts';
import { waitUntil } from '../../system/wait.ts';
import type { Chapter } from '../chapter.ts';
import { installed, operators } from '../charts.ts';
import { command, confirm } from '../narrator.ts';
import type { Stage } from '../stage.ts';
import { startSite } from './backup-and-restore.ts';
import { startCentral } from './ovn-control-plane.ts';
import { wirePorts } from './ovn-packets.ts';
import { createProject, demoProject, organization, projectNamespace } from './project.ts';

const projectParts: readonly Kind[] = [
  Namespace,
  kubeOvn.Vpc,
  kubeOvn.VpcDns,
  kubeOvn.Subnet,
  kubeOvn.OvnEip,
  kubeOvn.OvnSnatRule,
];

const remove = async ({ client }: Cluster, kind: Kind, target: Target): Promise<void> => {
  await client.delete(kind, target);
  await waitUntil(`${kind.kind} ${target.name} is gone`, async () => (await client.get(kind, target)) === undefined);
};

const countProjectParts = async ({ client }: Cluster): Promise<number> => {
  const objects = (await Promise.all(projectParts.map((kind) => client.list(kind)))).flat();
  return objects.filter(({ metadata }) => metadata.name.startsWith(projectNamespace)).length;
};

const removeTenant = async (stage: Stage): Promise<void> => {
  const { cluster } = stage;
  if (!stage.hasStarted(createProject)) return;
  const before = await countProjectParts(cluster);
  await remove(cluster, Project, demoProject);
  confirm(
    before > 1 && (await countProjectParts(cluster)) === 0,
    `The project's namespace and its ${before - 1} Kube-OVN objects are gone.`,
  );
  if (stage.hasStarted(startSite)) {
    const { minio, bucket } = await stage.once(startSite);
    confirm((await minio.keys(bucket)).length > 0, 'Its backup stays in the bucket.');
  }
  await remove(cluster, Organization, { name: organization, namespace: organization });
  if (await hasRealNeighbour(cluster.client, kubeOvnKinds)) return;
  await Promise.all(Object.keys(EXTERNAL_NETWORKS).map((name) => remove(cluster, kubeOvn.Subnet, { name })));
};

const removeOvn = async (stage: Stage): Promise<void> => {
  const { cluster } = stage;
  if (stage.hasStarted(wirePorts)) await remove(cluster, OVNChassis, (await stage.once(wirePorts)).fabric.target);
  await remove(cluster, Namespace, { name: (await stage.once(startCentral)).namespace });
};

export const teardown: Chapter = {
  title: 'A clean teardown',
  obstacle: ({ isKept }) => (isKept ? 'KEEP=1 leaves it all running' : undefined),
  tell: async (stage) => {
    const { cluster } = stage;
    command(
      `kubectl delete -n ${organization} project/${demoProject.name} organization/${organization} namespace/openstack`,
    );
    await Promise.all([stage.once(removeTenant), stage.once(removeOvn)]);

    command(`for name in ${operators.join(' ')}; do helm uninstall keelson-$name ... & done; wait`);
    const releases = await installed(stage, ...operators);
    await Promise.all(releases.map((release) => release.uninstall()));
    const guards = 'validatingwebhookconfigurations,mutatingwebhookconfigurations,validatingadmissionpolicies';
    const left = lines(await cluster.kubectl('get', guards, '--output=name')).filter((it) => it.includes('/keelson-'));
    confirm(left.length === 0, 'No webhook or admission policy is left to block the cluster. The CRDs stay.');

    const tenant = stage.hasStarted(createProject) ? [organization] : [];
    const namespaces = [...tenant, ...releases.map(({ namespace }) => namespace)];
    await Promise.all(namespaces.map((name) => remove(cluster, Namespace, { name })));
  },
};
