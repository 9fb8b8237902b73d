import { certManager, certManagerKinds } from '@keelson/testing/cert-manager';
import type { Neighbour } from './chapter.ts';

export const certManagerNeighbour: Neighbour = { name: 'cert-manager', kinds: certManagerKinds, standIn: certManager };
