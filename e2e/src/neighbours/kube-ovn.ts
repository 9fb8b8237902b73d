import { hubAddress, labNodes, outsideName, podSubnet, serviceSubnet, tunnelBridge } from '../lab/topology.ts';
import { clusterDnsImage, installClusterDns } from './cluster-dns.ts';
import { connectRouterNetworks } from './external-networks.ts';
import { fromChartRegistry, type RealNeighbour } from './neighbour.ts';
import { useUserspaceDatapath } from './userspace-datapath.ts';

const version = 'v1.16.2';
const namespace = 'kube-system';
export const kubeOvnChart = fromChartRegistry('ghcr.io/kubeovn/charts', 'kube-ovn-v2', version);

/** What Keelson needs of any Kube-OVN. docs/install.md gives the same. */
const keelsonValues = { features: { enableTproxy: true } };

/** What is particular to the lab. */
const labValues = {
  networking: {
    pods: { cidr: { v4: podSubnet }, gateways: { v4: podSubnet.replace(/0\/\d+$/, '1') } },
    services: { cidr: { v4: serviceSubnet } },
  },
  // A pod that has no datapath has none to hand over, so its successor need not start beside it.
  ovsOvn: { disableModulesManagement: true, updateStrategy: { type: 'RollingUpdate', maxSurge: 0, maxUnavailable: 3 } },
  agent: { interface: tunnelBridge },
  // By default it probes hosts on the internet.
  pinger: { targets: { externalAddresses: { v4: hubAddress }, externalDomain: { v4: `${outsideName}.` } } },
};

export const kubeOvn: RealNeighbour = {
  name: 'kube-ovn',
  version,
  groups: ['kubeovn.io'],
  files: [kubeOvnChart],
  images: [`docker.io/kubeovn/kube-ovn:${version}`, `docker.io/kubeovn/vpc-nat-gateway:${version}`, clusterDnsImage],
  install: async (site) => {
    await site.kubectl('label', '--overwrite', `node/${labNodes[0]?.name}`, 'kube-ovn/role=master');
    await site.helmInstall('kube-ovn', namespace, kubeOvnChart, { ...keelsonValues, ...labValues });
    // Both only report, and cost the few cores a lot. The chart has no switch for them.
    const reporters = ['daemonset/kube-ovn-pinger', 'deploy/kube-ovn-monitor'];
    await site.kubectl('delete', ...reporters, '--ignore-not-found', '--wait=false', `--namespace=${namespace}`);
    await site.probeOnlyAtStart(namespace, 'daemonset/ovs-ovn', 'openvswitch');
    await site.easeProbes(namespace, 'daemonset/kube-ovn-cni', 'cni-server');
    await useUserspaceDatapath(site);
    await site.awaitRollouts(namespace, 'deploy/ovn-central', 'deploy/kube-ovn-controller', 'daemonset/kube-ovn-cni');
    await site.awaitCondition('Ready', 'nodes', '--all');
    await installClusterDns(site);
    await connectRouterNetworks(site);
  },
};
