import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { inLab, kubeconfigOf, nodeDirOf, onNode, type Lab } from '../lab/state.ts';
import { bridges, hubAddress, hubPort, labNodes, serviceSubnet, type LabNode } from '../lab/topology.ts';
import { writeAtomically } from '../system/files.ts';
import { run, type Command } from '../system/run.ts';

export type Undo = () => Promise<void>;

/** What only the lab can do to its nodes. */
export interface LabControls {
  readonly nodes: readonly LabNode[];
  /** Runs a command as root on a node, with its network and files, and returns its output. */
  run(node: string, command: Command): Promise<string>;
  /** Cuts a node off from the other nodes and, unless `keepControlPlane`, from the API server, DNS and the tests. */
  partition(node: string, options?: { readonly keepControlPlane?: boolean }): Promise<Undo>;
  restartKubelet(node: string): Promise<void>;
  /** As in a tenant's VPC, pods that start in this namespace from now on reach no Service, DNS or API server. */
  isolateNamespace(namespace: string): void;
}

/** Runs `change`, and `undo` when asked or when this process dies: other runs may share the lab. */
const hold = async (lab: Lab, change: string, undo: string): Promise<Undo> => {
  const [program = '', ...args] = inLab(lab, ['sh', '-ec', `${change}; echo held; cat; ${undo}`]);
  const holder = spawn(program, args, { detached: true, stdio: ['pipe', 'pipe', 'inherit'] });
  const ended = once(holder, 'exit');
  await Promise.race([once(holder.stdout, 'data'), ended.then(() => Promise.reject(new Error(`Failed: ${change}`)))]);
  return async () => {
    holder.stdin.end();
    await ended;
  };
};

const partition = (lab: Lab, node: string, keepControlPlane: boolean): Promise<Undo> => {
  const table = `bridge cut-${node}`;
  const ports = `{ ${Object.keys(bridges)
    .map((nic) => hubPort(node, nic))
    .join(', ')} }`;
  const chain = (hook: string, ...matches: string[]): string =>
    `chain ${hook} { type filter hook ${hook} priority 0; ${matches.map((match) => `${match} ${ports} drop;`).join(' ')} };`;
  const chains = [
    chain('forward', 'iifname', 'oifname'),
    ...(keepControlPlane ? [] : [chain('input', 'iifname'), chain('output', 'oifname')]),
  ];
  return hold(lab, `nft 'table ${table} { ${chains.join(' ')} }'`, `nft delete table ${table}`);
};

const isolationRules = (lab: Lab): string => {
  const apiPort = /server: https:.*:(\d+)/.exec(readFileSync(kubeconfigOf(lab.dir), 'utf8'))?.[1];
  return `table ip isolated {
    chain output {
      type filter hook output priority 0
      ip daddr ${serviceSubnet} reject
      ip daddr ${hubAddress} meta l4proto { tcp, udp } th dport { 53, ${apiPort} } reject
    }
  }
`;
};

const known = (node: string): string => {
  const names = labNodes.map(({ name }) => name);
  if (!names.includes(node)) throw new Error(`The lab has no node "${node}". Choose from: ${names.join(', ')}.`);
  return node;
};

export const labControls = (lab: Lab, defer: (cleanUp: () => unknown) => void): LabControls => ({
  nodes: labNodes,
  run: (node, command) => run(onNode(lab, known(node), command)),
  partition: async (node, { keepControlPlane = false } = {}) => {
    const heal = await partition(lab, known(node), keepControlPlane);
    defer(heal);
    return heal;
  },
  restartKubelet: async (node) => {
    await run(onNode(lab, known(node), ['sh', '-c', 'kill "$(cat /run/kubelet.pid)"']));
  },
  isolateNamespace: (namespace) => {
    for (const { name } of labNodes) {
      const file = join(nodeDirOf(lab.dir, name), 'root/run/pod-rules', `${namespace}.nft`);
      writeAtomically(file, isolationRules(lab));
      defer(() => rmSync(file, { force: true }));
    }
  },
});
