import { Secret } from '@keelson/api/core';
import * as E from 'fp-ts/lib/Either.js';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { selfContainedKubeconfig } from '../client/kubeconfig.ts';
import { Transport, type TransportOptions } from '../client/transport.ts';
import { waiting, type Failure, type Step } from '../failure.ts';
import { secretText } from '../secrets.ts';
import { digest, messageOf } from '../util.ts';
import { Cluster, type ClusterOptions } from './cluster.ts';
import type { Access, Reader } from './reader.ts';
import { byName } from './source.ts';

/** Other clusters are registered by Secrets named after them, with keys `kubeconfig` and, optionally, `namespaces`. */
export interface ClusterRegistry {
  readonly namespace: string;
  /** A Secret counts only with this label set to "true". */
  readonly label: string;
}

export const TARGET_CLUSTER_UNAVAILABLE = 'TargetClusterUnavailable';
export const registrations = byName(Secret);

const RECHECK_MS = 15_000;

interface Connected {
  readonly kubeconfigDigest: string;
  readonly cluster: Promise<Cluster>;
}

/** Connects to registered clusters on first use, and again when their Secret changes. */
export class RemoteClusters {
  readonly #options: ClusterOptions & TransportOptions;
  readonly #connected = new Map<string, Connected>();

  constructor(options: ClusterOptions & TransportOptions) {
    this.#options = options;
  }

  access(home: Reader, registry: ClusterRegistry, name: string, namespace: string | undefined): Step<Access> {
    const id = `${registry.namespace}/${name}`;
    const unavailable = (why: string): Failure =>
      waiting(TARGET_CLUSTER_UNAVAILABLE, `cluster ${name} is unavailable: ${why}`, RECHECK_MS);
    return pipe(
      home.get(registrations, name, registry.namespace),
      TE.flatMap((secret) => async () => {
        const kubeconfig =
          secret?.metadata.labels?.[registry.label] === 'true' ? secretText(secret, 'kubeconfig') : undefined;
        if (kubeconfig === undefined) {
          this.#disconnect(id);
          return E.left(unavailable(`it needs Secret ${id} with key kubeconfig and label ${registry.label}=true`));
        }
        const allowed = (secretText(secret, 'namespaces') ?? '')
          .split(',')
          .map((item) => item.trim())
          .filter(Boolean);
        if (allowed.length > 0 && !allowed.includes(namespace ?? '')) {
          return E.left(unavailable(`key namespaces of Secret ${id} does not list ${namespace}`));
        }
        try {
          return E.right({ cluster: await this.#connect(id, kubeconfig), confinedTo: namespace });
        } catch (error) {
          return E.left(unavailable(messageOf(error)));
        }
      }),
    );
  }

  close(): void {
    for (const id of this.#connected.keys()) this.#disconnect(id);
  }

  #connect(id: string, kubeconfig: string): Promise<Cluster> {
    const kubeconfigDigest = digest(kubeconfig);
    const known = this.#connected.get(id);
    if (known?.kubeconfigDigest === kubeconfigDigest) return known.cluster;
    this.#disconnect(id);
    const options = { ...this.#options, log: this.#options.log.child({ cluster: id }) };
    const cluster = selfContainedKubeconfig(kubeconfig).then(
      (config) => new Cluster(new Transport(config, options), options),
    );
    this.#connected.set(id, { kubeconfigDigest, cluster });
    return cluster;
  }

  #disconnect(id: string): void {
    this.#connected.get(id)?.cluster.then(
      (cluster) => cluster.close(),
      () => undefined,
    );
    this.#connected.delete(id);
  }
}
