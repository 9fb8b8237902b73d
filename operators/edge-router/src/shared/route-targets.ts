import { automaticTarget } from '@keelson/router';

const MAX_16_BITS = 2 ** 16 - 1;

/** `<asn>:<vni>`. When the two do not fit in six bytes, the AS number loses its upper half, as it does in FRR. */
export const defaultTarget = (asn: number, vni: number): string =>
  vni > MAX_16_BITS ? automaticTarget(asn, vni) : `${asn}:${vni}`;
