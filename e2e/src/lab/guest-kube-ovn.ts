// The guest node in a lab whose CNI is Kube-OVN. It alone has the kernel's datapath, so Kube-OVN makes its bridges itself.
import { run } from '../system/run.ts';
import { waitUntil } from '../system/wait.ts';
import { externalNetworks, guestNode, tunnelBridge, tunnelNic } from './topology.ts';

const inSystem = ['kubectl', '--namespace=kube-system'];
const words = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** The other nodes' datapath forwards a packet as it reads it, so checksums cannot be left to a NIC. */
const fillInChecksums = (nic: string): string => `ethtool --offload ${nic} tx off`;

/** Kube-OVN builds Open vSwitch for instructions that QEMU's default processor lacks, and its agents can fill one core. */
export const KUBE_OVN_PROCESSOR = ['-cpu', 'qemu64,+ssse3,+sse4.1,+sse4.2,+popcnt', '-smp', '2'];

/** What packets and their BFD sessions wait for. */
export const DATAPATH_PROGRAMS = 'ksoftirqd/.*|ovs-vswitchd|ovn-controller';

/** To run on the node before its kubelet. The kernel's tunnels need no bridge, so the NIC just takes its name. */
export const FOR_KUBE_OVN = [
  'modprobe --all openvswitch vport_geneve',
  ...[tunnelNic, ...externalNetworks.map(({ nic }) => nic)].map(fillInChecksums),
  `ip link set ${tunnelNic} down`,
  `ip link set ${tunnelNic} name ${tunnelBridge} up`,
  `ip address add ${guestNode.tunnelAddress} dev ${tunnelBridge}`,
].join('\n');

/** Those of the DaemonSets of Kube-OVN and Multus. */
export const agentImages = async (): Promise<string[]> => [
  ...new Set(words(await run([...inSystem, 'get', 'daemonsets', '--output=jsonpath={..containers[*].image}']))),
];

/** A pod that started before Multus did would get none of its further interfaces. */
export const awaitAgents = async (): Promise<void> => {
  const onGuest = ['pods', `--field-selector=spec.nodeName=${guestNode.name}`];
  const count = async (...what: string[]): Promise<number> =>
    words(await run([...inSystem, 'get', ...what, '--output=name'])).length;
  await waitUntil('each has a pod', async () => (await count(...onGuest)) >= (await count('daemonsets')));
  const areReady = [...inSystem, 'wait', ...onGuest, '--for=condition=Ready', '--timeout=10s'];
  await waitUntil('they are Ready', () => run(areReady), { timeoutMs: 900_000 });
};
