import assert from 'node:assert/strict';
import { keyOf, OPERATOR_LABEL, qualifiedName, type KubeObject } from '@keelson/api';
import { ignoring, undecoded } from '@keelson/reconcile-kit';
import { installChart, type InstalledChart } from '../chart.ts';
import { ControlPlane } from '../control-plane.ts';
import { eventually, type WaitOptions } from '../wait.ts';
import type { FaultScenario } from './scenario.ts';

const PATIENCE: WaitOptions = { timeoutMs: 280_000 };

/** A control plane with one scenario on it, and a record of how that ends when nothing goes wrong. */
export class Stage {
  readonly chart: InstalledChart;
  readonly #plane: ControlPlane;
  readonly #scenario: FaultScenario;
  readonly #namespace: string;
  readonly #expected = new Map<'create' | 'remove', unknown>();
  /** The requests of the undisturbed run, watches aside. */
  cleanRequests = 0;

  /** Plays the scenario undisturbed, and then hands the stage to `perform`. */
  static async with<A>(scenario: FaultScenario, perform: (stage: Stage) => Promise<A>): Promise<A> {
    const plane = await ControlPlane.start(scenario.plane);
    try {
      const chart = await installChart(plane, scenario.operator.name, { ...scenario.chart, webhooks: false });
      const namespace = await plane.namespace('tenant');
      await scenario.prepare?.(plane, namespace);
      const stage = new Stage(plane, chart, scenario, namespace);
      await stage.#rehearse();
      return await perform(stage);
    } finally {
      await plane.stop();
    }
  }

  private constructor(plane: ControlPlane, chart: InstalledChart, scenario: FaultScenario, namespace: string) {
    this.chart = chart;
    this.#plane = plane;
    this.#scenario = scenario;
    this.#namespace = namespace;
  }

  /** Fails unless the operator's children end up exactly as they did undisturbed: none missing, changed or left over. */
  async play(act: 'create' | 'remove'): Promise<void> {
    await this.#scenario[act](this.#plane, this.#namespace, PATIENCE);
    await eventually(async () => assert.deepEqual(await this.#children(), this.#expected.get(act)));
  }

  async #rehearse(): Promise<void> {
    const operator = await this.chart.start();
    for (const act of ['create', 'remove'] as const) {
      await this.#scenario[act](this.#plane, this.#namespace, PATIENCE);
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
    this.cleanRequests = operator.proxy.requests.filter(({ watch }) => !watch).length;
    await operator.kill();
  }

  async #list(): Promise<KubeObject[]> {
    const { operator } = this.#scenario;
    const owned = operator
      .parts({})
      .controllers.flatMap(({ owns }) => owns.map(({ of }) => [qualifiedName(of), of] as const));
    const labels = { matchLabels: { [OPERATOR_LABEL]: operator.name } };
    const lists = [...new Map(owned).values()].map((kind) =>
      ignoring([404], this.#plane.client.list(undecoded(kind), { labels })),
    );
    return (await Promise.all(lists)).flatMap((list) => list ?? []);
  }

  async #children(): Promise<unknown> {
    const described = (await this.#list()).map((child) => {
      const usual = { ...child, metadata: { labels: child.metadata.labels }, status: undefined };
      return [
        `${child.kind} ${this.#scenario.nameOf?.(child) ?? keyOf(child.metadata)}`,
        this.#scenario.essence ? this.#scenario.essence(child, usual) : usual,
      ];
    });
    return JSON.parse(JSON.stringify(Object.fromEntries(described)));
  }
}
