import * as E from 'fp-ts/lib/Either.js';
import { output, type Answer, type Run } from '../command.ts';
import { planLinks } from './links.ts';
import type { KernelFailure, Network, Step } from './model.ts';
import { observeLinks, observeOwnRoutes, observeRules } from './observe.ts';
import { planRoutes, planRules, routesOf } from './routes.ts';

export interface Converged {
  /** The commands that succeeded; none when everything was already right. */
  readonly changes: readonly string[];
  readonly failures: readonly KernelFailure[];
}

/** Runs steps in order, and skips those that rest on a link that failed. */
class Progress implements Converged {
  readonly changes: string[] = [];
  readonly failures: KernelFailure[] = [];
  readonly #broken = new Map<string | undefined, KernelFailure>();
  readonly #run: Run;

  constructor(run: Run) {
    this.#run = run;
  }

  fail(link: string | undefined, failure: KernelFailure): void {
    if (link !== undefined) this.#broken.set(link, failure);
    const isRepeat = this.failures.some(({ owner, message }) => owner === failure.owner && message === failure.message);
    if (!isRepeat) this.failures.push(failure);
  }

  async take(steps: readonly Step[]): Promise<void> {
    for (const { owner, args, link, needs } of steps) {
      const cause = this.#broken.get(link) ?? this.#broken.get(needs);
      const result = cause ? E.left(cause.message) : await output(this.#run, ['ip', ...args]);
      if (E.isLeft(result)) this.fail(link, { owner, message: result.left });
      else this.changes.push(args.join(' '));
    }
  }
}

/** For a namespace whose routes and rules are not ours to look after, such as a node's own. */
export async function convergeLinks(run: Run, links: Network['links']): Answer<Converged> {
  const progress = new Progress(run);
  return E.map(() => progress)(await takeLinks(run, links, progress));
}

async function takeLinks(run: Run, links: Network['links'], progress: Progress): Answer<void> {
  const observed = await observeLinks(run);
  if (E.isLeft(observed)) return observed;
  const plan = planLinks(links, observed.right);
  for (const [link, failure] of plan.impossible) progress.fail(link, failure);
  return E.right(await progress.take(plan.steps));
}

/**
 * Makes the namespace hold `network`, and removes what we made earlier that is no longer in it. What is already right
 * is not touched, and a failure stops only what depends on it. The answer is Left when the state cannot be read.
 */
export async function convergeKernel(run: Run, network: Network): Answer<Converged> {
  const progress = new Progress(run);
  const links = await takeLinks(run, network.links, progress);
  if (E.isLeft(links)) return links;
  // Read only now, because changing a link drops its routes.
  const routes = await observeOwnRoutes(run);
  if (E.isLeft(routes)) return routes;
  await progress.take(planRoutes(routesOf(network), routes.right));
  const rules = await observeRules(run);
  if (E.isLeft(rules)) return rules;
  await progress.take(planRules(network, rules.right));
  return E.right(progress);
}

/** Keys are paths under /proc/sys, such as `net/ipv4/ip_forward`. Those that this kernel lacks are skipped. */
export async function setSysctls(run: Run, values: Readonly<Record<string, number>>): Answer<void> {
  const keys = Object.keys(values);
  if (keys.length === 0) return E.right(undefined);
  const printed = await output(run, ['sysctl', '--ignore', ...keys]);
  if (E.isLeft(printed)) return printed;
  // Some writes have effects even when the value stays the same, so only differences are written.
  const lines = new Set(printed.right.split('\n').map((line) => line.replaceAll('.', '/')));
  const wrong = Object.entries(values).filter(([key, value]) => !lines.has(`${key.replaceAll('.', '/')} = ${value}`));
  if (wrong.length === 0) return E.right(undefined);
  const settings = wrong.map(([key, value]) => `${key}=${value}`);
  return E.asUnit(await output(run, ['sysctl', '--ignore', '--quiet', '--write', ...settings]));
}
