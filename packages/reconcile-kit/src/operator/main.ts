import { existsSync, readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { kubeconfigFromEnvironment } from '../client/kubeconfig.ts';
import { createLogger } from '../log.ts';
import { messageOf } from '../util.ts';
import type { Operator } from './definition.ts';
import { parseFlags } from './flags.ts';
import { Manager } from './manager.ts';

const SERVICE_ACCOUNT_NAMESPACE = '/var/run/secrets/kubernetes.io/serviceaccount/namespace';

export interface RunOptions {
  /** The garbage that the heap may gather, against what is in use. Less of it costs more CPU time when objects change. */
  readonly garbagePercent?: number;
}

/** The whole of an operator's `main.ts`. SIGTERM stops it in order, and SIGUSR2 runs a pass over every object. */
export async function runOperator(operator: Operator, { garbagePercent = 30 }: RunOptions = {}): Promise<never> {
  // V8 sizes its young generation by the node's memory, and would grow it to hold a hundred MiB of garbage.
  setFlagsFromString('--semi-space-growth-factor=1');
  // Likewise it would let the old generation reach four times what is in use before collecting it.
  setFlagsFromString(`--heap-growing-percent=${garbagePercent}`);
  const { standard, settings } = parseFlags(operator, process.argv.slice(2));
  const log = createLogger(standard.logLevel);
  try {
    const config = kubeconfigFromEnvironment();
    if (!config().getCurrentCluster()) throw new Error('the kubeconfig has no current context with a cluster');
    const flags = { ...standard, leaderElect: standard.leaderElect && !operator.leaderless };
    const manager = new Manager({
      name: operator.name,
      parts: operator.parts(settings),
      flags,
      config,
      namespace: ownNamespace(),
      log,
    });
    manager.metrics.collectProcessMetrics();
    for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => manager.stop());
    process.on('SIGUSR2', () => {
      manager.resync();
      log.info('resync queued');
    });
    await manager.run();
    log.info('stopped');
    process.exit(0);
  } catch (error) {
    process.stderr.write(`keelson-${operator.name}: ${messageOf(error)}\n`);
    process.exit(1);
  }
}

function ownNamespace(): string {
  const given = process.env['POD_NAMESPACE'];
  if (given) return given;
  if (existsSync(SERVICE_ACCOUNT_NAMESPACE)) return readFileSync(SERVICE_ACCOUNT_NAMESPACE, 'utf8').trim();
  throw new Error("set POD_NAMESPACE to the namespace that holds the operator's lease");
}
