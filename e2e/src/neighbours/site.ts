import { readFileSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';
import { Kubectl } from '../harness/kubectl.ts';
import type { Lab } from '../lab/state.ts';
import type { Target } from '../providers/target.ts';
import { run, succeeds } from '../system/run.ts';
import { waitUntil } from '../system/wait.ts';
import { provideFile } from './folder.ts';
import type { PublishedFile } from './neighbour.ts';

export interface Manifest {
  readonly kind: string;
  readonly metadata: { readonly name: string };
}

/** Many pods start at once, on nodes that may share two cores. */
export const patience = { timeoutMs: 900_000 };

/** The cluster that neighbours are installed on. */
export class Site extends Kubectl {
  readonly target: Target;

  constructor(target: Target) {
    super(target.kubeconfig);
    this.target = target;
  }

  get lab(): Lab {
    if (this.target.provider !== 'lab') throw new Error('This neighbour can be installed on the lab alone.');
    return this.target.lab;
  }

  async read(file: PublishedFile): Promise<Manifest[]> {
    const documents = parseAllDocuments(readFileSync(await provideFile(file), 'utf8'));
    return documents.map((document) => document.toJS() as Manifest | null).filter((object) => object !== null);
  }

  /** Applies as soon as the kinds are served and their webhooks answer. */
  async applySoon(objects: object | readonly object[], namespace?: string): Promise<void> {
    await waitUntil('the API server takes the manifests', () => this.apply(objects, { namespace }), patience);
  }

  /** Applies a published manifest, each object as `change` returns it. */
  async applyFile(file: PublishedFile, change: (object: Manifest) => object = (object) => object): Promise<void> {
    await this.applySoon((await this.read(file)).map(change));
  }

  /** A release that is there is left as it is, with whatever was patched into it. */
  async helmInstall(release: string, namespace: string, chart: PublishedFile, values: object): Promise<void> {
    const helm = ['helm', `--kubeconfig=${this.kubeconfig}`, `--namespace=${namespace}`];
    if (await succeeds([...helm, 'status', release])) return;
    const options = ['--create-namespace', '--values=-', '--no-hooks'];
    await run([...helm, 'install', release, await provideFile(chart), ...options], { input: JSON.stringify(values) });
  }

  async patch(namespace: string, resource: string, patch: object): Promise<void> {
    await this.kubectl('patch', resource, '--namespace', namespace, '--patch', JSON.stringify(patch));
  }

  /** A probe that runs a program every few seconds costs a lab much, and restarts the pod whenever the lab is busy. */
  easeProbes(namespace: string, workload: string, container: string): Promise<void> {
    const eased = { name: container, livenessProbe: null, readinessProbe: { periodSeconds: 15, timeoutSeconds: 45 } };
    return this.patch(namespace, workload, { spec: { template: { spec: { containers: [eased] } } } });
  }

  /** For a probe that runs a program: on an emulated node, each run takes seconds of its processor. */
  async probeOnlyAtStart(namespace: string, workload: string, container: string): Promise<void> {
    const path = `{.spec.template.spec.containers[?(@.name=="${container}")].readinessProbe.exec}`;
    const exec = await this.kubectl('get', workload, '--namespace', namespace, `--output=jsonpath=${path}`);
    if (exec === '') return;
    const patient = { periodSeconds: 10, timeoutSeconds: 45, failureThreshold: 1000 };
    const startupProbe = { exec: JSON.parse(exec) as unknown, ...patient };
    const eased = { name: container, livenessProbe: null, readinessProbe: null, startupProbe };
    await this.patch(namespace, workload, { spec: { template: { spec: { containers: [eased] } } } });
  }

  async awaitRollouts(namespace: string, ...workloads: string[]): Promise<void> {
    for (const workload of workloads) {
      const status = ['rollout', 'status', workload, '--namespace', namespace, '--timeout=30s'];
      await waitUntil(`${workload} runs`, () => this.kubectl(...status), patience);
    }
  }

  async awaitCondition(condition: string, ...resource: string[]): Promise<void> {
    const wait = ['wait', ...resource, `--for=condition=${condition}`, '--timeout=30s'];
    await waitUntil(`${resource[0]} is ${condition}`, () => this.kubectl(...wait), patience);
  }
}
