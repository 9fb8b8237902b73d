import { conditionOf, type BodyOf, type Condition } from '@keelson/api';
import { PersistentVolumeClaim, Pod } from '@keelson/api/core';
import { OVNCentral, OVNRestore, type DatabaseField, type DatabaseStatus } from '@keelson/api/ovn';
import type { Client } from '@keelson/reconcile-kit';
import { createCaIssuer } from '@keelson/testing/cert-manager';
import type { Cluster } from '../harness/cluster.ts';
import { waitUntil } from '../system/wait.ts';
import type { OvnInstallation } from './install.ts';

type Spec = Omit<BodyOf<typeof OVNCentral>['spec'], 'tls'>;
type RestoreSpec = Omit<BodyOf<typeof OVNRestore>['spec'], 'centralRef'>;

export const SMALLEST = {
  northbound: { replicas: 1 },
  southbound: { replicas: 1 },
  northd: { deployment: { replicas: 1, preStopSleepSeconds: 0 } },
};

export const TLS_OPTIONS = ['--private-key=/tls/tls.key', '--certificate=/tls/tls.crt', '--ca-cert=/tls/ca.crt'];

/** An OVNCentral in a test, with a pod beside it that is a client like any other. */
export class Central {
  readonly name: string;
  readonly namespace: string;
  readonly #cluster: Cluster;
  readonly #client: Client;
  #serial = 0;

  constructor({ cluster, client }: Pick<OvnInstallation, 'cluster' | 'client'>, namespace: string, name: string) {
    this.#cluster = cluster;
    this.#client = client;
    this.namespace = namespace;
    this.name = name;
  }

  get target(): { name: string; namespace: string } {
    return { name: this.name, namespace: this.namespace };
  }

  get clientPod(): string {
    return `${this.name}-tools`;
  }

  async create(spec: Spec, issuer?: { readonly intermediate: boolean }): Promise<void> {
    await createCaIssuer(this.#client, { name: `${this.name}-ca`, namespace: this.namespace }, issuer);
    const tls = { issuerRef: { name: `${this.name}-ca`, kind: 'Issuer' } } as const;
    await this.#client.create(OVNCentral.draft({ metadata: this.target, spec: { ...spec, tls } }));
    await this.ready();
    await this.startClient();
  }

  async startClient(): Promise<void> {
    const { installedImage: image, clientSecretName: secretName } = await this.status();
    const container = { name: 'tools', image, imagePullPolicy: 'IfNotPresent', command: ['sleep', 'infinity'] };
    const securityContext = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };
    await this.#client.create(
      Pod.draft({
        metadata: { name: this.clientPod, namespace: this.namespace },
        spec: {
          terminationGracePeriodSeconds: 0,
          securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
          containers: [{ ...container, securityContext, volumeMounts: [{ name: 'tls', mountPath: '/tls' }] }],
          volumes: [{ name: 'tls', secret: { secretName } }],
        },
      }),
    );
    await this.#cluster.waitFor(`pod/${this.clientPod}`, 'Ready', this.target);
  }

  ready(): Promise<void> {
    return this.#cluster.waitFor(`ovncentral/${this.name}`, 'Ready', { namespace: this.namespace, timeoutMs: 600_000 });
  }

  async patch(spec: object): Promise<void> {
    await this.#client.patch(OVNCentral, this.target, { spec });
  }

  async status(): Promise<NonNullable<OVNCentral['status']>> {
    return (await this.#client.get(OVNCentral, this.target))?.status ?? {};
  }

  async database(field: DatabaseField): Promise<DatabaseStatus> {
    return (await this.status())[field] ?? {};
  }

  waitForReason(type: string, reason: string): Promise<Condition> {
    return waitUntil(`${type} of ${this.name} has the reason ${reason}`, async () => {
      const found = conditionOf({ status: await this.status() }, type);
      if (found?.reason !== reason) throw new Error(JSON.stringify(found));
      return found;
    });
  }

  /** `ovn-nbctl` over TLS to the published address. */
  nbctl(...args: string[]): Promise<string> {
    return this.#ctl('ovn-nbctl', 'northbound', args);
  }

  sbctl(...args: string[]): Promise<string> {
    return this.#ctl('ovn-sbctl', 'southbound', args);
  }

  async switches(): Promise<string[]> {
    return (await this.nbctl('--bare', '--columns=name', 'list', 'Logical_Switch'))
      .split(/\s+/)
      .filter(Boolean)
      .toSorted();
  }

  pods(component: string): Promise<Pod[]> {
    const matchLabels = { 'app.kubernetes.io/instance': this.name, 'app.kubernetes.io/component': component };
    return this.#client.list(Pod, { namespace: this.namespace, labels: { matchLabels } });
  }

  /** Runs a shell command in a member's pod. */
  inMember(pod: string, command: string): Promise<string> {
    return this.#cluster.exec(pod, ['bash', '-c', command], this.target);
  }

  /** As a crash would, with no time to hand the leadership over. Waits until the pods have been replaced. */
  async kill(...names: string[]): Promise<void> {
    const pods = await Promise.all(names.map((name) => this.#client.get(Pod, { name, namespace: this.namespace })));
    const killServer = 'for p in /proc/[0-9]*; do [[ $(<$p/comm) != ovsdb-server ]] || kill -KILL ${p##*/}; done';
    await Promise.allSettled(names.map((name) => this.inMember(name, killServer)));
    await this.#replace(pods.filter((pod) => pod !== undefined));
  }

  async restart(...components: string[]): Promise<void> {
    await this.#replace((await Promise.all(components.map((component) => this.pods(component)))).flat());
  }

  /** Deletes the members' claims and pods. Waits until they are back on new, empty volumes. */
  async wipe(...names: string[]): Promise<void> {
    await Promise.all(
      names.map(async (name) => {
        const [pod, claim] = [name, `db-${name}`].map((item) => ({ name: item, namespace: this.namespace }));
        if (!pod || !claim) return;
        const old = await this.#client.get(PersistentVolumeClaim, claim);
        await this.#client.delete(PersistentVolumeClaim, claim);
        await this.#client.delete(Pod, pod);
        await waitUntil(`${name} has a new volume`, async () => {
          const now = await this.#client.get(PersistentVolumeClaim, claim);
          return now !== undefined && now.metadata.uid !== old?.metadata.uid;
        });
      }),
    );
  }

  /** Waits for the snapshot that a new central takes, and gives the name of the latest. */
  firstSnapshot(): Promise<string> {
    return waitUntil('there is a snapshot', async () => (await this.status()).lastSnapshot ?? false);
  }

  /** Runs the CronJob now, and gives the Job. */
  async startBackup(): Promise<string> {
    const job = `${this.name}-manual-${this.#serial++}`;
    await this.#cluster.kubectl(
      'create',
      'job',
      job,
      `--from=cronjob/${this.name}-backup`,
      `--namespace=${this.namespace}`,
    );
    return job;
  }

  /** Gives the name of the snapshot. */
  async backUp(): Promise<string> {
    return this.backUpAfter(await this.firstSnapshot());
  }

  /** The operator of 0.1.0 takes no first snapshot, so there may be none before. */
  async backUpAfter(before: string | undefined): Promise<string> {
    await this.#cluster.waitFor(`job/${await this.startBackup()}`, 'Complete', this.target);
    return waitUntil('the status names the snapshot', async () => {
      const { lastSnapshot } = await this.status();
      return lastSnapshot !== before && lastSnapshot !== undefined && lastSnapshot;
    });
  }

  /** Gives the OVNRestore once it has completed or failed. */
  async restore(spec: RestoreSpec = {}): Promise<OVNRestore> {
    const metadata = { name: `${this.name}-back-${this.#serial++}`, namespace: this.namespace };
    await this.#client.create(OVNRestore.draft({ metadata, spec: { ...spec, centralRef: { name: this.name } } }));
    const ended = async (): Promise<OVNRestore> => {
      const restore = await this.#client.get(OVNRestore, metadata);
      if (restore?.status?.completionTime) return restore;
      throw new Error(restore && conditionOf(restore, 'Ready')?.message);
    };
    return waitUntil(`${metadata.name} ends`, ended, { timeoutMs: 600_000 });
  }

  async #replace(pods: readonly Pod[]): Promise<void> {
    await Promise.all(pods.map(({ metadata }) => this.#client.delete(Pod, metadata)));
    for (const { metadata } of pods) {
      await waitUntil(
        `${metadata.name} is replaced`,
        async () => (await this.#client.get(Pod, metadata))?.metadata.uid !== metadata.uid,
      );
    }
  }

  async #ctl(program: string, field: DatabaseField, args: readonly string[]): Promise<string> {
    const { dbAddress, internalDbAddress } = await this.database(field);
    const command = [program, '--timeout=60', `--db=${dbAddress ?? internalDbAddress}`, ...TLS_OPTIONS, ...args];
    return (await this.#cluster.exec(this.clientPod, command, this.target)).trim();
  }
}
