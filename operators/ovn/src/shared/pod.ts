import type { StringMap } from '@keelson/api';
import {
  HOSTNAME_LABEL,
  NO_API_ACCESS,
  NO_PRIVILEGES,
  type Container,
  type EnvVar,
  type Pod,
  type PodSpec,
  type Probe,
  type Volume,
  type VolumeMount,
} from '@keelson/api/core';
import type { Placement } from '@keelson/api/ovn';

const NOBODY = 65532;
const SCRIPTS = '/scripts';

/** A volume and where its containers see it. */
export interface Mount {
  readonly volume: Volume;
  readonly mount: VolumeMount;
}

export function mountOf(mountPath: string, volume: Volume, readOnly?: true): Mount {
  return { volume, mount: { name: volume.name, mountPath, readOnly } };
}

/** The whole Secret: a `subPath` mount would never see a renewal. */
export function tlsMount(secretName: string): Mount {
  return mountOf('/etc/ovn/tls', { name: 'tls', secret: { secretName } }, true);
}

export function scriptsMount(name: string): Mount {
  return mountOf(SCRIPTS, { name: 'scripts', configMap: { name } }, true);
}

export const RUN_MOUNT = mountOf('/run/ovn', { name: 'run', emptyDir: {} });
export const TMP_MOUNT = mountOf('/tmp', { name: 'tmp', emptyDir: {} });

export function volumesOf(mounts: readonly Mount[]): Volume[] {
  return [...new Map(mounts.map(({ volume }) => [volume.name, volume])).values()];
}

export function mountsOf(mounts: readonly Mount[]): VolumeMount[] {
  return mounts.map(({ mount }) => mount);
}

export function script(file: string, ...args: readonly string[]): string[] {
  return [file === 'fetch.sh' ? 'sh' : 'bash', `${SCRIPTS}/${file}`, ...args];
}

export function probe(command: readonly string[]): Probe {
  return { exec: { command }, periodSeconds: 5, timeoutSeconds: 15, failureThreshold: 3 };
}

/** The kubelet would replace `$(NAME)` in an argument or a value with a variable, which may hold a credential. */
export function verbatim(text: string): string {
  return text.replaceAll('$', '$$$$');
}

export function envOf(values: Readonly<Record<string, string | number>>): EnvVar[] {
  return Object.entries(values).map(([name, value]) =>
    value === '' ? { name } : { name, value: verbatim(String(value)) },
  );
}

export function fieldEnv(name: string, fieldPath: string): EnvVar {
  return { name, valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath } } };
}

export const POD_IP = fieldEnv('POD_IP', 'status.podIP');

export const RESTRICTED_CONTAINER = {
  securityContext: NO_PRIVILEGES,
  terminationMessagePolicy: 'FallbackToLogsOnError',
} satisfies Partial<Container>;

/** Passes the restricted pod security standard. */
export const RESTRICTED_POD = {
  ...NO_API_ACCESS,
  securityContext: {
    runAsNonRoot: true,
    runAsUser: NOBODY,
    runAsGroup: NOBODY,
    fsGroup: NOBODY,
    fsGroupChangePolicy: 'OnRootMismatch',
    seccompProfile: { type: 'RuntimeDefault' },
  },
} satisfies Partial<PodSpec>;

export type Scheduling = Pick<PodSpec, 'nodeSelector' | 'tolerations' | 'affinity' | 'priorityClassName'>;

/** Empty values are left out, as the API server would store them. */
export function schedulingOf(spec: Placement & { readonly priorityClassName?: string }): Scheduling {
  const unlessEmpty = <T extends object>(value?: T): T | undefined =>
    value && Object.keys(value).length > 0 ? value : undefined;
  return {
    nodeSelector: unlessEmpty(spec.nodeSelector),
    tolerations: unlessEmpty(spec.tolerations),
    affinity: unlessEmpty(spec.affinity),
    priorityClassName: spec.priorityClassName || undefined,
  };
}

export function softSpread(matchLabels: StringMap): PodSpec['topologySpreadConstraints'] {
  return ['topology.kubernetes.io/zone', HOSTNAME_LABEL].map((topologyKey) => ({
    topologyKey,
    maxSkew: 1,
    whenUnsatisfiable: 'ScheduleAnyway',
    labelSelector: { matchLabels },
  }));
}

const ORDINARY_WAITS = ['ContainerCreating', 'PodInitializing'];

/** Why the first stuck pod is stuck, to be appended to a message, so that nobody has to go and look. */
export function troubleOf(pods: readonly Pod[]): string {
  const troubles = pods
    .toSorted((left, right) => left.metadata.name.localeCompare(right.metadata.name))
    .flatMap(({ metadata, status }) => {
      const unplaced = status?.conditions?.find(({ type, status }) => type === 'PodScheduled' && status === 'False');
      if (unplaced) return `${metadata.name} cannot be scheduled: ${unplaced.message ?? unplaced.reason}`;
      return [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])].flatMap(
        ({ state, lastState }) => {
          const { reason, message } = state?.waiting ?? {};
          if (reason === undefined || ORDINARY_WAITS.includes(reason)) return [];
          return `${metadata.name} is in ${reason}: ${lastLine(lastState?.terminated?.message ?? message ?? '')}`;
        },
      );
    });
  return troubles.length > 0 ? `; ${troubles[0]}` : '';
}

/** With the indented lines that continue it. */
export function lastLine(text: string): string {
  return (
    text
      .trimEnd()
      .split(/\n(?=\S)/)
      .at(-1) ?? ''
  )
    .replaceAll(/\s+/g, ' ')
    .slice(0, 500);
}
