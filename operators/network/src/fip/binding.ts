import type { FIp } from '@keelson/api/network';
import type { Binding } from '../eip/ownership.ts';
import { digestName } from '../shared/real-names.ts';

const MAX_NAME_LENGTH = 253;

export function bindingOfFip({ metadata, spec }: FIp): Binding {
  if (spec.eip) return { eip: spec.eip };
  const plain = `fip-${metadata.name}`;
  const eip = plain.length <= MAX_NAME_LENGTH ? plain : digestName(plain, plain, MAX_NAME_LENGTH);
  return { eip, ownNetwork: spec.externalNetworkType ?? 'cloud' };
}
