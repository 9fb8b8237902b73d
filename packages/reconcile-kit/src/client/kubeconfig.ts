import { existsSync } from 'node:fs';
import { delimiter } from 'node:path';
import { isRecord } from '@keelson/api';
// The deep import leaves the generated clients out of the bundle.
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';

/** Reads the configuration afresh on each call, which is how rotated tokens and authorities arrive. */
export type ConfigLoader = () => KubeConfig;

const SERVICE_ACCOUNT_TOKEN = '/var/run/secrets/kubernetes.io/serviceaccount/token';

/** `paths` is one file, or several joined as in `KUBECONFIG`. */
export function kubeconfigFile(paths: string, context?: string): ConfigLoader {
  return () => {
    const [first = '', ...rest] = paths.split(delimiter).filter((path) => path !== '');
    const config = new KubeConfig();
    config.loadFromFile(first);
    for (const path of rest) {
      const next = new KubeConfig();
      next.loadFromFile(path);
      // A lookup by name finds the first entry, so the first file wins, as in kubectl. `mergeConfig` refuses a repeat.
      config.clusters.push(...next.clusters);
      config.users.push(...next.users);
      config.contexts.push(...next.contexts);
      config.currentContext ||= next.currentContext;
    }
    if (context) config.setCurrentContext(context);
    return config;
  };
}

/** `KUBECONFIG`, else the pod's service account. It never falls back to the home folder or to localhost. */
export function kubeconfigFromEnvironment(environment: NodeJS.ProcessEnv = process.env): ConfigLoader {
  const paths = environment['KUBECONFIG'];
  if (paths) return kubeconfigFile(paths);
  if (!environment['KUBERNETES_SERVICE_HOST'] || !existsSync(SERVICE_ACCOUNT_TOKEN)) {
    throw new Error('no cluster to talk to: set KUBECONFIG, or run in a pod with a service account');
  }
  return () => {
    const config = new KubeConfig();
    config.loadFromCluster();
    return config;
  };
}

const REACHES_OUT = [
  'exec',
  'auth-provider',
  'token-file',
  'tokenFile',
  'client-certificate',
  'client-key',
  'certificate-authority',
];

/** A kubeconfig that a user supplied. It may not run a program or read a file in the operator's pod. */
export async function selfContainedKubeconfig(text: string): Promise<ConfigLoader> {
  const { parse } = await import('yaml');
  let document: unknown;
  try {
    document = parse(text, { merge: true, logLevel: 'error' });
  } catch {
    // The parser's own message would quote the credentials.
    throw new Error('the kubeconfig is not valid YAML');
  }
  const forbidden = REACHES_OUT.find((key) => mentions(document, key));
  if (forbidden) throw new Error(`the kubeconfig uses ${forbidden}; embed a token or certificate data instead`);
  const config = new KubeConfig();
  config.loadFromString(JSON.stringify(document));
  return () => config;
}

function mentions(value: unknown, key: string): boolean {
  if (Array.isArray(value)) return value.some((item) => mentions(item, key));
  return isRecord(value) && (key in value || Object.values(value).some((item) => mentions(item, key)));
}
