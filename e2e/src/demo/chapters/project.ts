import { Project } from '@keelson/api/iam';
import * as kubeOvn from '@keelson/api/kube-ovn';
import { createExternalNetworks, kubeOvnKinds } from '@keelson/testing/kube-ovn';
import type { Cluster } from '../../harness/cluster.ts';
import { hasRealNeighbour } from '../../harness/neighbours.ts';
import { awaitReady } from '../await-ready.ts';
import type { Chapter } from '../chapter.ts';
import { installed } from '../charts.ts';
import { applyManifest, readManifest } from '../manifests.ts';
import { command, confirm, showKubectl, showManifest } from '../narrator.ts';
import type { Stage } from '../stage.ts';

export const organization = 'acme';
export const demoProject = { namespace: organization, name: 'web' };
export const projectNamespace = 'acme-web';

export const obstacleToTenant = async ({ client }: Cluster): Promise<string | undefined> =>
  (await hasRealNeighbour(client, kubeOvnKinds)) && !(await client.get(kubeOvn.Subnet, { name: 'ext-cloud' }))
    ? "a project's gateway needs the Kube-OVN Subnet ext-cloud, which this cluster lacks"
    : undefined;

export const createProject = async (stage: Stage): Promise<void> => {
  const { cluster } = stage;
  await installed(stage, 'backup', 'iam', 'network');
  await cluster.renewNamespace(organization);
  if (!(await hasRealNeighbour(cluster.client, kubeOvnKinds))) await createExternalNetworks(cluster.client);
  await applyManifest(cluster, 'project');
};

export const project: Chapter = {
  title: 'A project: a namespace with a network of its own',
  obstacle: obstacleToTenant,
  headStart: createProject,
  tell: async (stage) => {
    const { cluster } = stage;
    showManifest(readManifest('project'));
    await stage.once(createProject);
    command(`kubectl wait project/${demoProject.name} -n ${organization} --for=condition=Ready`);
    await awaitReady(cluster.client, Project, demoProject);
    await showKubectl(cluster, 'get', 'vpcs.virtualization.k8c.io,eips.kube-dc.com', '-n', projectNamespace);

    const { spec } = (await cluster.client.get(kubeOvn.Subnet, { name: `${projectNamespace}-default` })) ?? {};
    confirm(
      spec?.vpc === projectNamespace && spec.namespaces?.includes(projectNamespace) === true,
      `Kube-OVN is told to put the pods of ${projectNamespace} on ${spec?.cidrBlock}, in the VPC ${spec?.vpc}.`,
    );
  },
};
