import { conditionOf, type Kind, type KubeObject } from '@keelson/api';
import * as backup from '@keelson/api/backup';
import * as core from '@keelson/api/core';
import * as iam from '@keelson/api/iam';
import * as kubeOvn from '@keelson/api/kube-ovn';
import * as network from '@keelson/api/network';
import * as ovn from '@keelson/api/ovn';
import { narrow, type Item } from '../inventory.ts';

/** An object that another cannot do without. It is in the same namespace, if it has one. */
export interface Reference {
  readonly kind: Kind;
  readonly name: string;
}

type Named = readonly [Kind, string | undefined];

function from<T extends KubeObject>(
  kind: Kind<T>,
  named: (object: T) => readonly Named[],
): [Kind, (item: Item) => readonly Named[]] {
  return [
    kind,
    (item) => {
      const object = narrow(kind, item);
      return object ? named(object) : [];
    },
  ];
}

const REFERENCES = new Map([
  from(network.VPC, (vpc) => [
    [network.EIp, vpc.spec.egress?.eipRef],
    // The subnet needs the VPC in turn, so it counts only while the VPC says that it waits for it.
    [
      network.Subnet,
      conditionOf(vpc, network.DNS_READY)?.status === 'False'
        ? vpc.spec.dns?.subnetRef || vpc.spec.defaultSubnet
        : undefined,
    ],
  ]),
  from(network.Subnet, ({ spec }) => [[network.VPC, spec.vpcRef]]),
  from(network.UnderlaySubnet, ({ status }) => [
    [kubeOvn.ProviderNetwork, status?.providerNetworkName],
    [kubeOvn.Vlan, status?.vlanName],
  ]),
  from(network.NATGateway, ({ spec }) => [
    [network.VPC, spec.vpcRef],
    [network.Subnet, spec.subnetRef],
    ...[...(spec.snatRules ?? []), ...(spec.dnatRules ?? [])].map(({ eipRef }): Named => [network.ElasticIP, eipRef]),
  ]),
  from(network.ElasticIP, ({ spec }) => [[network.NATGateway, spec.natGatewayRef]]),
  from(network.FIp, ({ spec }) => [
    [network.EIp, spec.eip],
    [network.VPC, spec.vpcRef],
  ]),
  from(backup.VMBackup, ({ spec }) => [[backup.BackupStorageLocation, spec.storageLocation]]),
  from(backup.VMBackupSchedule, ({ spec }) => [[backup.BackupStorageLocation, spec.storageLocation]]),
  from(backup.VMRestore, ({ spec }) => [[backup.VMBackup, spec.backupName]]),
  from(ovn.OVNChassis, ({ spec }) => [[ovn.OVNCentral, spec.centralRef.name]]),
  from(ovn.OVNRestore, ({ spec }) => [[ovn.OVNCentral, spec.centralRef.name]]),
  from(iam.Project, ({ metadata }) => [[iam.Organization, metadata.namespace]]),
  from(core.Pod, ({ spec }) =>
    (spec?.volumes ?? []).map((volume) => [core.PersistentVolumeClaim, volume.persistentVolumeClaim?.claimName]),
  ),
]);

export function referencesOf(item: Item): Reference[] {
  return (REFERENCES.get(item.kind)?.(item) ?? []).flatMap(([kind, name]) => (name ? { kind, name } : []));
}
