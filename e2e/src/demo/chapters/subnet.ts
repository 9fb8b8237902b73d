import * as kubeOvn from '@keelson/api/kube-ovn';
import { Subnet } from '@keelson/api/network';
import { awaitReady } from '../await-ready.ts';
import type { Chapter } from '../chapter.ts';
import { showApply } from '../manifests.ts';
import { command, confirm, showKubectl } from '../narrator.ts';
import { obstacleToTenant, projectNamespace } from './project.ts';

export const subnets = 'subnets.virtualization.k8c.io';
export const demoSubnet = { namespace: projectNamespace, name: 'databases' };

export const subnet: Chapter = {
  title: "A second subnet in the project's VPC",
  obstacle: obstacleToTenant,
  tell: async ({ cluster }) => {
    const { client } = cluster;
    await showApply(cluster, 'subnet');
    command(`kubectl wait ${subnets}/${demoSubnet.name} -n ${projectNamespace} --for=condition=Ready`);
    await awaitReady(client, Subnet, demoSubnet);
    await showKubectl(cluster, 'get', subnets, '-n', projectNamespace);

    const { spec, status } = (await client.get(Subnet, demoSubnet)) ?? {};
    const real = await client.get(kubeOvn.Subnet, { name: String(status?.realName) });
    confirm(
      real?.spec.vpc === projectNamespace && real.spec.cidrBlock === spec?.cidrBlock,
      `Kube-OVN has it as ${status?.realName}, in the same VPC.`,
    );
  },
};
