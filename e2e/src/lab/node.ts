import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeAtomically } from '../system/files.ts';
import { pkiFile } from './credentials.ts';
import { startDaemon } from './daemon.ts';
import { kubeconfigOf, nodeDirOf } from './state.ts';
import { hubAddress, podSubnet, registryPort, type LabNode } from './topology.ts';

export const pauseImage = 'localhost/keelson-pause:lab';

const registry = `http://${hubAddress}:${registryPort}`;

const cniPlugins = '/usr/lib/cni';

const containerdConfig = (home: string): string => `
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.internal.v1.restart"]

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "${pauseImage}"
stats_collect_period = 3600
# The host may itself be a container, without these privileges.
restrict_oom_score_adj = true
disable_apparmor = true
disable_cgroup = true
cni = { bin_dir = ${JSON.stringify(join(home, 'cni/bin'))}, conf_dir = ${JSON.stringify(join(home, 'cni/conf'))} }
registry = { config_path = ${JSON.stringify(join(home, 'registries'))} }
`;

const cniConfig = (node: LabNode): object => ({
  cniVersion: '1.0.0',
  name: 'lab',
  plugins: [{ type: 'lab', ipam: { type: 'host-local', subnet: node.podSubnet, routes: [{ dst: '0.0.0.0/0' }] } }],
});

const kubeletConfig = (dir: string): object => ({
  apiVersion: 'kubelet.config.k8s.io/v1beta1',
  kind: 'KubeletConfiguration',
  containerRuntimeEndpoint: 'unix:///run/containerd/containerd.sock',
  authentication: { x509: { clientCAFile: pkiFile(dir, 'ca.crt') }, webhook: { enabled: false } },
  authorization: { mode: 'AlwaysAllow' },
  clusterDNS: [hubAddress],
  clusterDomain: 'cluster.local',
  resolvConf: '',
  makeIPTablesUtilChains: false,
  serializeImagePulls: false,
  registryPullQPS: 0,
  // Three kubelets share one machine, so none of them manages its resources.
  featureGates: { KubeletInUserNamespace: true, KubeletCrashLoopBackOffMax: true },
  cgroupsPerQOS: false,
  enforceNodeAllocatable: [],
  failSwapOn: false,
  oomScoreAdj: 0,
  imageGCHighThresholdPercent: 100,
  evictionHard: { 'nodefs.available': '0%', 'imagefs.available': '0%' },
  localStorageCapacityIsolation: false,
  volumeStatsAggPeriod: '-1s',
  // Shorter than Kubernetes' defaults, which tests would spend waiting.
  syncFrequency: '15s',
  crashLoopBackOff: { maxContainerRestartPeriod: '20s' },
});

const kubeProxyConfig = (home: string): object => ({
  apiVersion: 'kubeproxy.config.k8s.io/v1alpha1',
  kind: 'KubeProxyConfiguration',
  clientConnection: { kubeconfig: kubeconfigOf(home) },
  mode: 'nftables',
  clusterCIDR: podSubnet,
  oomScoreAdj: 0,
  // Zero leaves the machine's connection tracking as it is.
  conntrack: { maxPerCore: 0, tcpEstablishedTimeout: '0s', tcpCloseWaitTimeout: '0s' },
});

export const startNode = (dir: string, node: LabNode, kubeconfig: string): void => {
  const home = nodeDirOf(dir, node.name);
  const files = {
    kubeconfig: kubeconfig.replace('127.0.0.1', hubAddress),
    'containerd.toml': containerdConfig(home),
    'registries/localhost/hosts.toml': `server = "${registry}"\n[host."${registry}"]`,
    'cni/conf/lab.conflist': JSON.stringify(cniConfig(node)),
    'kubelet.json': JSON.stringify(kubeletConfig(dir)),
    'kube-proxy.json': JSON.stringify(kubeProxyConfig(home)),
  };
  for (const [name, content] of Object.entries(files)) writeAtomically(join(home, name), content);

  // Copied, because a kept lab outlives the checkout that started it.
  const install = (script: string, to: string): void =>
    cpSync(fileURLToPath(new URL(script, import.meta.url)), join(home, to));
  install('node.sh', 'node.sh');
  install('cni.sh', 'cni/bin/lab');
  for (const plugin of ['ptp', 'host-local', 'loopback']) {
    symlinkSync(join(cniPlugins, plugin), join(home, 'cni/bin', plugin));
  }

  const ownNamespaces = ['nsenter', `--net=/run/netns/${node.name}`, 'unshare', '--mount', '--uts'];
  startDaemon(dir, node.name, [...ownNamespaces, join(home, 'node.sh'), node.name, node.address, join(dir, 'logs')]);
};
