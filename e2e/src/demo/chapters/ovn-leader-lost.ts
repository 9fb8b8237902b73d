import type { Central } from '../../ovn/central.ts';
import { waitUntil } from '../../system/wait.ts';
import type { Chapter } from '../chapter.ts';
import { command, confirm, narrate, quote } from '../narrator.ts';
import { demoCentral } from './ovn-control-plane.ts';
import { portAddress, switchName } from './ovn-logical-switch.ts';

interface Leader {
  readonly pod: string;
  readonly term: number;
}

const raftStatus = 'ovs-appctl -t /run/ovn/ovnnb_db.ctl cluster/status OVN_Northbound';

/** Asks the members themselves: the OVNCentral's status may be a moment behind. */
const leaderAfter = (central: Central, earlierTerm: number): Promise<Leader> =>
  waitUntil('the Northbound database has a leader', async () => {
    for (const { metadata } of await central.pods('nb')) {
      const status = await central.inMember(metadata.name, raftStatus).catch(() => '');
      const term = Number(/^Term: (\d+)/m.exec(status)?.[1]);
      if (status.includes('Role: leader') && term > earlierTerm) return { pod: metadata.name, term };
    }
    return false;
  });

export const ovnLeaderLost: Chapter = {
  title: 'The Northbound leader is killed',
  neighbours: [],
  tell: async (cluster) => {
    const central = demoCentral(cluster);
    const old = await leaderAfter(central, 0);
    narrate(`${old.pod} leads in term ${old.term}. Its server gets SIGKILL, and its pod is deleted.`);
    await central.kill(old.pod);
    const next = await leaderAfter(central, old.term);
    narrate(`${next.pod} leads in term ${next.term}.`);

    command(`ovn-nbctl show ${switchName}`);
    const shown = await waitUntil('the database answers', () => central.nbctl('show', switchName));
    quote(shown);
    confirm(shown.includes(portAddress), 'The switch and its port are still there.');

    await cluster.waitFor(`pod/${old.pod}`, 'Ready', central.target);
    await central.ready();
    narrate(`${old.pod} has rejoined, and the OVNCentral is Ready.`);
  },
};
