import { existsSync } from 'node:fs';
import { keyOf, timestamp } from '@keelson/api';
import { Pod, Secret, Service } from '@keelson/api/core';
import { VirtualMachineExport, VirtualMachineSnapshot, VirtualMachineSnapshotContent } from '@keelson/api/kubevirt';
import { controller, secretData, type Client, type Controller } from '@keelson/reconcile-kit';
import { pipe } from 'fp-ts/lib/function.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { ExportServer } from './export-server.ts';
import { ownedBy, writeStatus, type World } from './world.ts';

type Status = NonNullable<VirtualMachineExport['status']>;
const DEFAULT_TTL = '7200s';
const RECHECK_MS = 1000;

export function exportController(world: World): Controller {
  return controller(VirtualMachineExport, {
    reconcile: (vmExport, ctx) =>
      world.namespaces.has(vmExport.metadata.namespace)
        ? pipe(
            ctx.call((client) => serve(world, client, vmExport)),
            TE.flatMap((status) =>
              status ? writeStatus(ctx, VirtualMachineExport, vmExport, status) : TE.right(undefined),
            ),
            TE.as({ afterMs: RECHECK_MS }),
          )
        : TE.right({}),
  });
}

function expiryOf({ metadata, spec }: VirtualMachineExport): Date {
  const units: Readonly<Record<string, number>> = { h: 3600_000, m: 60_000, s: 1000 };
  const parts = [...(spec.ttlDuration ?? DEFAULT_TTL).matchAll(/(\d+)([hms])/g)];
  const start = Date.parse(metadata.creationTimestamp);
  return new Date(parts.reduce((time, [, count, unit = '']) => time + Number(count) * (units[unit] ?? 0), start));
}

/** Undefined where KubeVirt writes no status. */
async function serve(world: World, client: Client, vmExport: VirtualMachineExport): Promise<Status | undefined> {
  const { namespace, name } = vmExport.metadata;
  const { patched } = world.namespaces.get(namespace) ?? {};
  const known = world.exporters.get(keyOf(vmExport.metadata));
  if (known && expiryOf(vmExport) < new Date()) {
    known.stop();
    await client.delete(VirtualMachineExport, vmExport.metadata);
    return undefined;
  }
  if (known && vmExport.status?.phase === 'Ready' && (await podExists(client, vmExport))) return vmExport.status;

  const snapshot = await client.get(VirtualMachineSnapshot, { namespace, name: vmExport.spec.source.name });
  if (!snapshot) return { phase: 'Skipped' };
  const contentName = snapshot.status?.readyToUse ? snapshot.status.virtualMachineSnapshotContentName : undefined;
  const content = contentName && (await client.get(VirtualMachineSnapshotContent, { namespace, name: contentName }));
  if (!content) return { phase: 'Pending' };
  const claims = (content.spec.volumeBackups ?? []).map((backup) => backup.persistentVolumeClaim.metadata.name ?? '');
  if (claims.length === 0) return { phase: 'Skipped' };
  if (!patched && new Set(claims).size < claims.length) return undefined;

  const serviceName = `virt-export-${name}`;
  const host = `${serviceName}.${namespace}.svc`;
  await known?.move();
  const server = known ?? (await ExportServer.start(host, world.address));
  world.exporters.set(keyOf(vmExport.metadata), server);
  const linked = [...new Set(claims)].filter((claim) => patched || /^[^.]{1,63}$/.test(`${name}-${claim}`));
  const volumes = linked.map((claim) => {
    const file = world.disks.path(snapshot.metadata.uid, claim);
    const link = (format: string, ending: string): { format: string; url: string } => ({
      format,
      url: `https://${host}/volumes/${name}-${claim}/${ending}`,
    });
    if (!existsSync(file)) return { name: claim, formats: [link('dir', 'dir/'), link('tar.gz', 'disk.tar.gz')] };
    server.disks.set(`${name}-${claim}`, { file, faults: world.faultsOf(namespace, claim) });
    return { name: claim, formats: [link('raw', 'disk.img'), link('gzip', 'disk.img.gz')] };
  });
  const tokenSecretRef = `export-token-${name}`;
  await publish(client, vmExport, { server, address: world.address, serviceName, tokenSecretRef });
  const links = { internal: { cert: server.ca, volumes } };
  return { phase: 'Ready', serviceName, tokenSecretRef, ttlExpirationTime: timestamp(expiryOf(vmExport)), links };
}

async function podExists(client: Client, { metadata: { namespace, name } }: VirtualMachineExport): Promise<boolean> {
  return (await client.get(Pod, { namespace, name: `virt-export-${name}` })) !== undefined;
}

/** The pod is never scheduled. It only carries the address of the server in this process. */
async function publish(
  client: Client,
  vmExport: VirtualMachineExport,
  parts: { server: ExportServer; address: string; serviceName: string; tokenSecretRef: string },
): Promise<void> {
  const { server, address, serviceName, tokenSecretRef } = parts;
  const { namespace, annotations } = vmExport.metadata;
  const owned = { namespace, ownerReferences: ownedBy(vmExport) };
  const selector = { 'kubevirt.io.virt-export-service': vmExport.metadata.name };
  const metadata = { ...owned, name: serviceName, annotations, labels: { ...vmExport.metadata.labels, ...selector } };
  const securityContext = {
    runAsNonRoot: true,
    allowPrivilegeEscalation: false,
    capabilities: { drop: ['ALL'] },
    seccompProfile: { type: 'RuntimeDefault' },
  };
  const containers = [{ name: 'exporter', image: 'stand-in', securityContext }];
  await client.apply(
    Secret.draft({ metadata: { ...owned, name: tokenSecretRef }, data: secretData({ token: server.token }) }),
  );
  await client.apply(Service.draft({ metadata, spec: { selector, ports: [{ port: 443, targetPort: server.port }] } }));
  await client.apply(Pod.draft({ metadata, spec: { schedulerName: 'none', containers } }));
  const status = { phase: 'Running', podIP: address, podIPs: [{ ip: address }] };
  await client.patch(Pod, metadata, { status }, { subresource: 'status' });
}
