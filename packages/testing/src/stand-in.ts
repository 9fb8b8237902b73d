import { createLogger, kubeconfigFile, Manager, type Operator } from '@keelson/reconcile-kit';

export interface RunningStandIn {
  stop(): Promise<void>;
}

/** Runs a neighbour's stand-in, written on the kit, in this process. It stops with a control plane that it is given. */
export function runStandIn(
  cluster: { readonly kubeconfig: string; onStop?(cleanup: () => unknown): void },
  standIn: Operator,
  settings: Readonly<Record<string, unknown>> = {},
): RunningStandIn {
  const manager = new Manager({
    name: standIn.name,
    parts: standIn.parts(settings),
    config: kubeconfigFile(cluster.kubeconfig),
    namespace: 'default',
    log: createLogger(process.env['STAND_IN_LOG'] ? 'debug' : 'silent'),
    flags: {
      leaderElect: false,
      leaderElectLeaseSeconds: 15,
      logLevel: 'silent',
      metricsBindAddress: '0',
      healthProbeBindAddress: '0',
      webhookBindAddress: '0',
      webhookCertificate: 'self',
      webhookHosts: [],
      watchIdleSeconds: 90,
    },
  });
  const finished = manager.run();
  const stop = (): Promise<void> => {
    manager.stop();
    return finished;
  };
  cluster.onStop?.(stop);
  return { stop };
}
