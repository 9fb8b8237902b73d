import assert from 'node:assert/strict';
import { keyOf, OPERATOR_LABEL, qualifiedName, type KubeObject } from '@keelson/api';
import { ignoring, undecoded } from '@keelson/reconcile-kit';
import type { SeenRequest } from '../api-proxy.ts';
import { installChart, type InstalledChart } from '../chart.ts';
import { ControlPlane } from '../control-plane.ts';
import { eventually, type WaitOptions } from '../wait.ts';
import type { FaultScenario } from './scenario.ts';
import { stores } from './writes.ts';

const PATIENCE: WaitOptions = { timeoutMs: 280_000 };

type Act = 'create' | 'remove';

/** What the operator asked of the API server in the undisturbed run. */
export interface Rehearsal {
  /** Watches aside. */
  readonly requests: readonly SeenRequest[];
  readonly writesToCreate: number;
}

/** A control plane with one scenario on it, and a record of how that ends when nothing goes wrong. */
export class Stage {
  readonly plane: ControlPlane;
  readonly chart: InstalledChart;
  readonly scenario: FaultScenario;
  readonly #namespace: string;
  readonly #expected = new Map<Act, unknown>();
  rehearsal: Rehearsal = { requests: [], writesToCreate: 0 };

  /** Plays the scenario once, undisturbed. The caller stops `plane`. */
  static async start(scenario: FaultScenario): Promise<Stage> {
    const plane = await ControlPlane.start(scenario.plane);
    try {
      const chart = await installChart(plane, scenario.operator.name, { ...scenario.chart, webhooks: false });
      const namespace = await plane.namespace('tenant');
      await scenario.prepare?.(plane, namespace);
      const stage = new Stage(plane, chart, scenario, namespace);
      await stage.#rehearse();
      return stage;
    } catch (error) {
      await plane.stop();
      throw error;
    }
  }

  private constructor(plane: ControlPlane, chart: InstalledChart, scenario: FaultScenario, namespace: string) {
    this.chart = chart;
    this.plane = plane;
    this.scenario = scenario;
    this.#namespace = namespace;
  }

  async play(act: Act): Promise<void> {
    await this.scenario[act](this.plane, this.#namespace, PATIENCE);
    await this.expectChildrenAfter(act);
  }

  /** Fails unless the operator's children end up exactly as they did undisturbed: none missing, changed or left over. */
  async expectChildrenAfter(act: Act): Promise<void> {
    await eventually(async () => assert.deepEqual(await this.#children(), this.#expected.get(act)));
  }

  async #rehearse(): Promise<void> {
    const operator = await this.chart.start();
    await operator.idle();
    const { requests } = operator.proxy;
    const startUp = requests.length;
    let writesToCreate = 0;
    for (const act of ['create', 'remove'] as const) {
      await this.scenario[act](this.plane, this.#namespace, PATIENCE);
      if (act === 'create') writesToCreate = requests.slice(startUp).filter(stores).length;
      // Garbage collection may still be at work on children whose owner has gone.
      await eventually(
        async () => act === 'create' || !(await this.#list()).some(({ metadata }) => metadata.deletionTimestamp),
      );
      await eventually(async () => {
        const before = await this.#children();
        await operator.idle();
        assert.deepEqual(await this.#children(), before);
        this.#expected.set(act, before);
      });
    }
    assert.notDeepEqual(this.#expected.get('create'), this.#expected.get('remove'), 'the scenario makes no children');
    this.rehearsal = { requests: requests.filter(({ watch }) => !watch), writesToCreate };
    await operator.kill();
  }

  async #list(): Promise<KubeObject[]> {
    const { operator } = this.scenario;
    const owned = operator
      .parts({})
      .controllers.flatMap(({ owns }) => owns.map(({ of }) => [qualifiedName(of), of] as const));
    const labels = { matchLabels: { [OPERATOR_LABEL]: operator.name } };
    const lists = [...new Map(owned).values()].map((kind) =>
      ignoring([404], this.plane.client.list(undecoded(kind), { labels })),
    );
    return (await Promise.all(lists)).flatMap((list) => list ?? []);
  }

  async #children(): Promise<unknown> {
    const described = (await this.#list()).map((child) => {
      const usual = { ...child, metadata: { labels: child.metadata.labels }, status: undefined };
      return [
        `${child.kind} ${this.scenario.nameOf?.(child) ?? keyOf(child.metadata)}`,
        this.scenario.essence ? this.scenario.essence(child, usual) : usual,
      ];
    });
    return JSON.parse(JSON.stringify(Object.fromEntries(described)));
  }
}
