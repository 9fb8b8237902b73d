import { resolve } from 'node:path';
import { setting } from '../paths.ts';
import { run } from '../system/run.ts';
import type { Provider } from './target.ts';

const required = (name: string, purpose: string): string => {
  const value = setting(name);
  if (value === undefined) throw new Error(`CLUSTER=existing needs ${name}: ${purpose}.`);
  return value;
};

/** Suites delete pods and install CRDs, so the cluster is named on purpose, never taken from KUBECONFIG. */
export const existingProvider: Provider = {
  open: async () => {
    const kubeconfig = resolve(required('CLUSTER_KUBECONFIG', 'the kubeconfig file of a cluster that you can spare'));
    const registry = required('REGISTRY', 'a registry that you can push to and its nodes can pull from');
    await run(['kubectl', '--kubeconfig', kubeconfig, 'get', '--raw', '/version', '--request-timeout=20s']);
    return {
      target: { provider: 'existing', kubeconfig, registry, hostAddress: setting('HOST_ADDRESS') },
      lasts: true,
      close: () => Promise.resolve(),
    };
  },
};
