/**
 * The hub is the lab's outermost network namespace. It runs the control plane, DNS, the registry and the tests, and
 * has no route out. Each node has eth0 on the hub's cluster bridge, and an unconfigured eth1 on a spare one.
 */
export const hubAddress = '172.30.0.1';
export const podSubnet = '10.244.0.0/16';
export const serviceSubnet = '10.96.0.0/16';
export const apiServiceAddress = '10.96.0.1';
export const registryPort = 5000;

export const bridges = { eth0: 'cluster', eth1: 'spare' } as const;

export interface LabNode {
  readonly name: string;
  readonly address: string;
  readonly podSubnet: string;
}

export const labNodes: readonly LabNode[] = [1, 2, 3].map((index) => ({
  name: `node${index}`,
  address: `172.30.0.1${index}`,
  podSubnet: `10.244.${index}.0/24`,
}));

/** The hub's end of a node's cable. */
export const hubPort = (node: string, nic: string): string => `${node}-${nic}`;
