import type { Kind, KubeObject } from '@keelson/api';
import { AZEdgeRouter } from '@keelson/api/edge-router';
import { Organization, Project } from '@keelson/api/iam';
import { EIp, ElasticIP, FIp, NATGateway, Subnet, UnderlaySubnet, VPC } from '@keelson/api/network';
import { listed } from '@keelson/reconcile-kit';
import type { Command } from 'commander';
import { parseSelection, requireKind, select } from '../arguments.ts';
import { examples, outputOption, type GlobalFlags } from '../command.ts';
import { Inventory, narrow } from '../inventory.ts';
import { withSession } from '../session.ts';
import { print, report, warn } from '../terminal.ts';
import { toMermaid } from './mermaid.ts';
import { toSvg } from './svg.ts';
import { topologyOf, type TenantNetwork } from './topology.ts';

interface Flags extends GlobalFlags {
  readonly allNamespaces?: boolean;
  readonly output: 'mermaid' | 'svg' | 'json' | 'yaml';
}

export function addGraph(program: Command): void {
  program
    .command('graph')
    .description("draw a tenant's VPCs, subnets, peerings, gateways and routers")
    .argument('[project/name]', 'one Project; without it, the namespace and the namespaces of the Projects in it')
    .option('-A, --all-namespaces', 'draw every namespace')
    .addOption(outputOption('mermaid', 'svg', 'json', 'yaml'))
    .addHelpText(
      'after',
      examples('kubectl keelson graph -n acme', 'kubectl keelson graph project/shop -n acme -o svg > shop.svg'),
    )
    .action(async (tenant: string | undefined, _: unknown, command: Command) => {
      const flags = command.optsWithGlobals<Flags>();
      await withSession(flags, async ({ client, namespace }) => {
        const inventory = new Inventory(client);
        await requireKind(inventory, VPC);
        const namespaces = await namespacesOf(inventory, tenant, flags.allNamespaces ? undefined : namespace);
        const topology = topologyOf(await readNetwork(inventory, namespaces), namespaces);
        const hidden = inventory.forbidden.size > 0 && `you may not read ${listed([...inventory.forbidden].sort(), 3)}`;
        if (topology.nodes.length === 0 && hidden) throw new Error(hidden);
        if (hidden) warn(`warning: the picture may be incomplete, as ${hidden}`);
        if (topology.nodes.length === 0) warn(`No networks found in ${namespaces?.join(', ') ?? 'any namespace'}.`);
        if (flags.output === 'svg') print(toSvg(topology));
        else report(flags.output === 'mermaid' ? 'text' : flags.output, topology, toMermaid);
      });
    });
}

/** Undefined for all. */
async function namespacesOf(
  inventory: Inventory,
  tenant: string | undefined,
  namespace: string | undefined,
): Promise<string[] | undefined> {
  const selection = tenant === undefined ? undefined : parseSelection(tenant);
  if (selection && selection.kind !== Project && selection.kind !== Organization)
    throw new Error('name a tenant as project/NAME or organization/NAME, or choose a namespace with -n');
  const home = selection?.kind === Organization ? (selection.name ?? namespace) : namespace;
  const chosen = selection && (await select(inventory, selection, home));
  if (chosen && selection.kind === Project)
    return chosen.flatMap((item) => narrow(Project, item)?.status?.namespace ?? []);
  if (home === undefined) return undefined;
  const projects = (await inventory.tryList(Project, { namespace: home })) ?? [];
  return [home, ...projects.flatMap((item) => narrow(Project, item)?.status?.namespace ?? [])];
}

async function readNetwork(inventory: Inventory, namespaces: readonly string[] | undefined): Promise<TenantNetwork> {
  const read = async <T extends KubeObject>(kind: Kind<T>): Promise<T[]> =>
    (await Promise.all((namespaces ?? [undefined]).map((namespace) => inventory.decoded(kind, { namespace })))).flat();
  // Routers are mostly the platform's, in a namespace that a tenant cannot see.
  const everyRouter = await inventory.tryList(AZEdgeRouter);
  return {
    vpcs: await read(VPC),
    subnets: await read(Subnet),
    underlays: await read(UnderlaySubnet),
    gateways: await read(NATGateway),
    elasticIps: await read(ElasticIP),
    eips: await read(EIp),
    fips: await read(FIp),
    routers: everyRouter ? await inventory.decoded(AZEdgeRouter) : await read(AZEdgeRouter),
  };
}
