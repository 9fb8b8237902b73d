import { once, setMaxListeners } from 'node:events';
import type { Server } from 'node:http';
import { qualifiedName, type KubeObject } from '@keelson/api';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { Gauge } from 'prom-client';
import { Cluster } from '../cache/cluster.ts';
import { refusalIn, registerCacheMetrics } from '../cache/health.ts';
import type { Informer } from '../cache/informer.ts';
import { Reader } from '../cache/reader.ts';
import { RemoteClusters } from '../cache/remote-clusters.ts';
import { sourceOf } from '../cache/source.ts';
import type { ConfigLoader } from '../client/kubeconfig.ts';
import { Transport } from '../client/transport.ts';
import type { Environment } from '../controller/environment.ts';
import { objectSeries, registerObjectCounts } from '../controller/object-metrics.ts';
import { Runner } from '../controller/runner.ts';
import { EventRecorder } from '../events.ts';
import { stackOf } from '../failure.ts';
import type { Logger } from '../log.ts';
import { Metrics } from '../metrics.ts';
import { Locks } from '../queue/locks.ts';
import { backoffMs, messageOf, pause } from '../util.ts';
import { Certificates, webhookNames } from '../webhook/certificates.ts';
import { WebhookServer } from '../webhook/server.ts';
import type { Parts } from './definition.ts';
import type { StandardFlags } from './flags.ts';
import { LeaderElector } from './leader.ts';
import { close, listen, metricsServer, probeServer } from './listeners.ts';
import { leaseName } from './rbac.ts';
import type { Needs, Runtime, Task } from './runtime.ts';

export interface ManagerOptions {
  readonly name: string;
  readonly parts: Parts;
  readonly flags: StandardFlags;
  readonly config: ConfigLoader;
  readonly namespace: string;
  readonly log: Logger;
}

/** A safety net for what no watch reports. Passes at rest read only caches and write nothing. */
const RESYNC_MS = 3600_000;
/** Leaves time to release the lease within a pod's default grace period. */
const DRAIN_MS = 10_000;

/** One replica of an operator: its servers on every replica, and its controllers while it leads. */
export class Manager {
  readonly metrics = new Metrics();
  readonly #options: ManagerOptions;
  readonly #environment: Environment;
  readonly #elector: LeaderElector | undefined;
  readonly #stopping = new AbortController();
  readonly #servers: Server[] = [];
  #webhooks: WebhookServer | undefined;
  #webhookCaches: readonly Informer<KubeObject>[] = [];
  #certificates: Certificates | undefined;
  #runners: readonly Runner[] = [];
  #stopped = false;

  constructor(options: ManagerOptions) {
    const { name, parts, flags, config, namespace, log } = options;
    const { metrics } = this;
    const shared = {
      fieldManager: `keelson-${name}`,
      userAgent: `keelson-${name}`,
      watchIdleMs: flags.watchIdleSeconds * 1000,
      worksOffline: parts.worksOffline,
      namespace,
      log,
      metrics,
    };
    const cluster = new Cluster(new Transport(config, shared), shared);
    const lease = { name: leaseName(name), namespace, durationSeconds: flags.leaderElectLeaseSeconds, log };
    const guard = (): void => {
      if (this.#stopped || this.#elector?.leading === false) throw new Error('this replica no longer leads');
    };
    const events = new EventRecorder(cluster.clientFor({ guard, wrote: () => undefined }), log);
    setMaxListeners(0, this.#stopping.signal);
    this.#options = options;
    this.#elector = flags.leaderElect ? new LeaderElector(cluster.client, lease) : undefined;
    this.#environment = {
      operator: name,
      cluster,
      remotes: new RemoteClusters(shared),
      events,
      locks: new Locks(),
      metrics,
      log,
      guard,
    };
    registerCacheMetrics(metrics.registry, cluster);
    new Gauge({
      name: 'keelson_events_pending',
      help: 'Events waiting to be written.',
      registers: [metrics.registry],
      collect() {
        this.set(events.backlog);
      },
    });
  }

  /** Runs until `stop` is called. Throws if the lease is lost, after which the process must not carry on. */
  async run(): Promise<void> {
    const { signal } = this.#stopping;
    try {
      await this.#startServers();
      this.#startTasks(true);
      this.metrics.leader.set({ name: leaseName(this.#options.name) }, 0);
      await this.#elector?.acquire(signal);
      if (!signal.aborted) await this.#lead();
    } finally {
      await this.#shutDown();
    }
  }

  stop(): void {
    this.#stopping.abort();
  }

  /** Runs a pass over every object. */
  resync(): void {
    for (const runner of this.#runners) runner.resync();
  }

  async #lead(): Promise<void> {
    const { name, parts, log } = this.#options;
    log.info('starting controllers');
    // What the webhooks filled may lag behind the previous leader's writes. The other caches are filled only now.
    if (this.#elector) this.#environment.cluster.relist();
    this.#runners = parts.controllers.map((definition) => new Runner(definition, this.#environment));
    registerObjectCounts(this.metrics.registry, this.#runners);
    this.metrics.leader.set({ name: leaseName(name) }, 1);
    this.#startTasks(false);
    const resyncs = setInterval(() => this.resync(), RESYNC_MS);

    // The lease is renewed until the last pass has ended.
    const drained = new AbortController();
    const draining = once(this.#stopping.signal, 'abort')
      .then(() => this.#drain())
      .finally(() => drained.abort());
    await (this.#elector?.hold(drained.signal) ?? draining);
    clearInterval(resyncs);
    if (!this.#stopping.signal.aborted) throw new Error('the lease was lost');
  }

  async #drain(): Promise<void> {
    const done = new AbortController();
    const finished = Promise.all(this.#runners.map((runner) => runner.stop())).then(() =>
      this.#environment.events.flush(),
    );
    await Promise.race([finished, pause(DRAIN_MS, done.signal)]);
    done.abort();
  }

  async #shutDown(): Promise<void> {
    this.#stopped = true;
    this.#stopping.abort();
    if (this.#elector?.leading) await this.#elector.release();
    void this.#certificates?.stop();
    await Promise.all(this.#servers.map(close));
    this.#environment.remotes.close();
    this.#environment.cluster.close();
  }

  async #startServers(): Promise<void> {
    const { name, parts, flags, namespace, log } = this.#options;
    const { metrics } = this;
    const start = async (label: string, address: string, make: () => Server): Promise<void> => {
      if (address !== '0') this.#servers.push(await listen(make(), label, address, log));
    };
    if (parts.webhooks?.length && flags.webhookBindAddress !== '0') {
      const webhooks = new WebhookServer(
        parts.webhooks.map((webhook) => ({ webhook, runtime: this.#runtimeFor(webhook, true) })),
        metrics,
      );
      this.#webhooks = webhooks;
      this.#webhookCaches = parts.webhooks
        .flatMap(({ reads = [] }) => reads.map(sourceOf))
        .flatMap((source) => (source.byName ? [] : this.#environment.cluster.informer(source)));
      await start('webhook', flags.webhookBindAddress, () => webhooks.server);
      this.#certificates = new Certificates({
        operator: name,
        webhooks: parts.webhooks,
        hosts: [`${webhookNames(name).service}.${namespace}.svc`, ...flags.webhookHosts],
        source: flags.webhookCertificate,
        cluster: this.#environment.cluster,
        metrics,
        log,
        serve: (pair) => webhooks.useCertificate(pair),
      });
    }
    await start('metrics', flags.metricsBindAddress, () =>
      metricsServer(metrics.registry, () => objectSeries(this.#runners), log),
    );
    await start('health', flags.healthProbeBindAddress, () => probeServer(() => this.#notReadyBecause()));
  }

  /** A standby is ready: it serves webhooks, and a rollout must not wait for it to lead. */
  #notReadyBecause(): string | undefined {
    if (this.#stopping.signal.aborted) return 'stopping';
    const unlisted = this.#webhookCaches.find(({ listed }) => !listed);
    return (
      refusalIn(this.#environment.cluster) ??
      (this.#webhooks?.hasCertificate === false ? 'the webhook has no certificate yet' : undefined) ??
      (unlisted && `the webhooks have not listed ${qualifiedName(unlisted.source.of)} yet`)
    );
  }

  #startTasks(everyReplica: boolean): void {
    for (const task of this.#options.parts.tasks ?? [])
      if ((task.everyReplica ?? false) === everyReplica) void this.#runTask(task, everyReplica);
  }

  async #runTask(task: Task, everyReplica: boolean): Promise<void> {
    const runtime = this.#runtimeFor(task, everyReplica);
    for (let failures = 0; !runtime.signal.aborted; failures++) {
      try {
        return await task.run(runtime);
      } catch (error) {
        runtime.log.warn({ task: task.name, error: messageOf(error), stack: stackOf(error) }, 'task failed; retrying');
        await pause(backoffMs(failures, 200, 60_000), runtime.signal);
      }
    }
  }

  #runtimeFor({ reads = [] }: Needs, everyReplica: boolean): Runtime {
    const { cluster, guard, log } = this.#environment;
    const writer = { guard: everyReplica ? () => undefined : guard, wrote: () => undefined };
    return {
      reader: new Reader({
        access: TE.right({ cluster }),
        declared: reads.map(sourceOf),
        namespace: undefined,
        writer,
        lastKnown: everyReplica,
      }),
      client: cluster.clientFor(writer),
      namespace: this.#options.namespace,
      registry: this.metrics.registry,
      signal: this.#stopping.signal,
      log,
    };
  }
}
