import type { Chapter, Neighbour } from './chapter.ts';
import { ovnControlPlane } from './chapters/ovn-control-plane.ts';
import { ovnLeaderLost } from './chapters/ovn-leader-lost.ts';
import { ovnLogicalSwitch } from './chapters/ovn-logical-switch.ts';

/** In order: a chapter may use what the ones before it left. */
export const chapters: readonly Chapter[] = [ovnControlPlane, ovnLogicalSwitch, ovnLeaderLost];

export const neighbours: readonly Neighbour[] = [...new Set(chapters.flatMap((chapter) => chapter.neighbours))];
