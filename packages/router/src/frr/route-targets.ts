/** The route target that FRR gives a VRF that has none. It holds only the lower half of a four-byte AS number. */
export const automaticTarget = (asn: number, vni: number): string => `${asn % 2 ** 16}:${vni}`;
