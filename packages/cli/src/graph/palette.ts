import type { Role } from './topology.ts';

export const COLOURS: Readonly<Record<Role, { readonly fill: string; readonly stroke: string }>> = {
  vpc: { fill: '#dbeafe', stroke: '#2563eb' },
  subnet: { fill: '#dcfce7', stroke: '#16a34a' },
  gateway: { fill: '#fef3c7', stroke: '#d97706' },
  address: { fill: '#f1f5f9', stroke: '#64748b' },
  router: { fill: '#ede9fe', stroke: '#7c3aed' },
};
export const INK = '#0f172a';
export const TROUBLE = '#dc2626';
