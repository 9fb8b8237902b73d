import { OPERATOR_LABEL, type KubeObject } from '@keelson/api';
import { OUR_KINDS } from '@keelson/api/catalogue';
import { ClusterRole, ClusterRoleBinding, Deployment } from '@keelson/api/core';
import { Project } from '@keelson/api/iam';
import { buildProgram } from '@keelson/devtools';
import { ControlPlane, eventually, exampleFiles, run, RunningOperator, runStandIn } from '@keelson/testing';
import { certManager, certManagerKinds } from '@keelson/testing/cert-manager';
import { createExternalNetworks, kubeOvn, kubeOvnKinds } from '@keelson/testing/kube-ovn';
import { VIRTUALIZATION_KINDS } from '@keelson/testing/kubevirt';

const NEIGHBOURS = [...certManagerKinds, ...kubeOvnKinds, ...VIRTUALIZATION_KINDS];
const BUILT_IN =
  'namespaces,secrets,configmaps,services,serviceaccounts,pvc,statefulsets,deployments,daemonsets,cronjobs,jobs,pdb,roles,rolebindings,clusterroles,clusterrolebindings';

/** A control plane that only Helm installs on. It has no pods, so an operator runs as a process beside it. */
export class Platform {
  readonly plane: ControlPlane;
  readonly #helm: string;

  static async start(helm: string): Promise<Platform> {
    // With this routing, a webhook without pods fails at once, and no Service address is dialled.
    return new Platform(await ControlPlane.start({ apiServerArgs: ['--enable-aggregator-routing'] }), helm);
  }

  private constructor(plane: ControlPlane, helm: string) {
    this.plane = plane;
    this.#helm = helm;
  }

  /** The release and its namespace are both named after the chart. */
  helm(verb: string, operator: string, ...args: string[]): Promise<string> {
    const name = `keelson-${operator}`;
    return run(this.#helm, [verb, name, ...args, `--namespace=${name}`], {
      env: { KUBECONFIG: this.plane.kubeconfig, HOME: this.plane.folder },
    });
  }

  async list(resources: string, ...args: string[]): Promise<KubeObject[]> {
    return JSON.parse(await this.plane.kubectl(['get', resources, '--all-namespaces', '--output=json', ...args])).items;
  }

  /** As its Deployment would: with its arguments, under its ServiceAccount. */
  async startOperator(operator: string, namespace = `keelson-${operator}`): Promise<RunningOperator> {
    const name = `keelson-${operator}`;
    const { spec } = await this.plane.client.get(Deployment, { name, namespace });
    return RunningOperator.start(this.plane, {
      program: await buildProgram(operator),
      args: [...spec.template.spec.containers[0].args.map((arg) => arg.replaceAll('$$', '$')), '--leader-elect=false'],
      token: await this.plane.serviceAccountToken(namespace, name),
      namespace,
    });
  }

  /** The API server's check of owner references learns of new kinds only every 30 s, and refuses their children until then. */
  async awaitOwnerKinds(): Promise<void> {
    const { client } = this.plane;
    const metadata = { name: 'owner-probe' };
    const rules = [
      { apiGroups: [''], resources: ['configmaps'], verbs: ['create'] },
      { apiGroups: OUR_KINDS.map(({ group }) => group), resources: ['*/finalizers'], verbs: ['update'] },
    ];
    await client.apply(ClusterRole.draft({ metadata, rules }));
    const roleRef = { apiGroup: ClusterRole.group, kind: ClusterRole.kind, ...metadata };
    const subjects = [{ apiGroup: ClusterRole.group, kind: 'User', ...metadata }];
    await client.apply(ClusterRoleBinding.draft({ metadata, roleRef, subjects }));
    const ownerReferences = OUR_KINDS.map(({ apiVersion, kind }) => {
      return { apiVersion, kind, name: 'any', uid: kind, blockOwnerDeletion: true };
    });
    const child = JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { ...metadata, ownerReferences } });
    // An administrator is spared the check.
    const create = ['create', `--as=${metadata.name}`, '--dry-run=server', '--filename=-'];
    await eventually(() => this.plane.kubectl(create, child), { timeoutMs: 120_000 });
  }

  /** Starts the neighbours' stand-ins, and gives a function that stops them. */
  async startNeighbours(): Promise<() => Promise<unknown>> {
    await this.plane.installKinds(NEIGHBOURS);
    await createExternalNetworks(this.plane.client);
    const standIns = [kubeOvn, certManager].map((standIn) => runStandIn(this.plane, standIn));
    return () => Promise.all(standIns.map((standIn) => standIn.stop()));
  }

  async applyExamples(): Promise<void> {
    const objects = exampleFiles().flatMap((example) => example.objects);
    const madeByProjects = objects
      .filter(({ kind }) => kind === Project.kind)
      .map(({ metadata }) => `${metadata.namespace}-${metadata.name}`);
    for (const namespace of new Set(objects.map(({ metadata }) => metadata.namespace ?? 'default')))
      if (!madeByProjects.includes(namespace)) await this.plane.namespace(namespace);
    // A policy holds pods back until their network is Ready, and these have no operator behind them.
    const items = objects.filter(({ kind }) => kind !== 'Pod');
    const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
    await eventually(() => this.plane.kubectl(['apply', '--server-side', '--filename=-'], list));
  }

  /** Tenants' objects and all children, each with what would show that it was replaced, changed or deleted. */
  async tenantData(): Promise<Record<string, unknown>> {
    const resourcesOf = (kinds) => kinds.map(({ plural, group }) => `${plural}.${group}`).join(',');
    const objects = [
      ...(await this.list(resourcesOf(OUR_KINDS))),
      ...(await this.list(`${BUILT_IN},${resourcesOf(NEIGHBOURS)}`, `--selector=${OPERATOR_LABEL}`)),
    ];
    return Object.fromEntries(
      objects.map(
        ({
          apiVersion,
          kind,
          metadata: { namespace = '', name, uid, generation, resourceVersion, deletionTimestamp },
        }) => [
          `${apiVersion} ${kind} ${namespace}/${name}`,
          { uid, version: generation ?? resourceVersion, deletionTimestamp },
        ],
      ),
    );
  }
}
