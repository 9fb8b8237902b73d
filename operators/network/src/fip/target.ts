import { isDeleting } from '@keelson/api';
import { hasEnded } from '@keelson/api/core';
import { VirtualMachineInstance } from '@keelson/api/kubevirt';
import type { FIp, FipTarget } from '@keelson/api/network';
import * as ip from '@keelson/ip';
import { waiting, watched, type Reader, type Step } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';
import * as TE from 'fp-ts/lib/TaskEither.js';
import { pipe } from 'fp-ts/lib/function.js';

const instances = watched(VirtualMachineInstance, {
  trim: (instance) => ({
    ...instance,
    metadata: { ...instance.metadata, annotations: undefined, labels: undefined, generation: undefined },
    spec: {},
    status: { phase: instance.status?.phase, interfaces: instance.status?.interfaces },
  }),
});

export interface Target {
  readonly address: ip.Address;
  readonly nic?: NonNullable<FIp['status']>['targetVMInterface'];
}

export function resolveTarget(reader: Reader, target: FipTarget): Step<Target> {
  if ('address' in target) return TE.right(target);
  const { vmName, interfaceName } = target;
  return pipe(
    reader.get(instances, vmName),
    TE.flatMap((instance) => {
      if (!instance || isDeleting(instance) || hasEnded(instance)) {
        return TE.left(waiting('VMNotRunning', `waiting for VM ${vmName} to run`));
      }
      // Interfaces without a name are the guest's own, such as a container bridge.
      const nics = (instance.status?.interfaces ?? []).filter(({ name }) => name);
      const nic = interfaceName ? nics.find(({ name }) => name === interfaceName) : nics[0];
      const address = [nic?.ipAddress, ...(nic?.ipAddresses ?? [])]
        .map((text) => ip.only('IPv4', ip.parseAddress)(text ?? ''))
        .find(E.isRight)?.right;
      if (nic && address)
        return TE.right({
          address,
          nic: { vmName, interfaceName: nic.name, ipAddress: String(address), mac: nic.mac },
        });
      const which = interfaceName ? `interface ${ip.quote(interfaceName)}` : 'the first interface';
      const known = nics.map(({ name }) => name).join(', ') || 'none';
      return TE.left(
        waiting('VMAddressUnknown', `waiting for an IPv4 address on ${which} of VM ${vmName}; it reports: ${known}`),
      );
    }),
  );
}
