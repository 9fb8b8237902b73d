import type { Central } from '../../ovn/central.ts';
import { PING_INTERVAL_MS, type Stream } from '../../ovn/fabric.ts';
import { waitUntil } from '../../system/wait.ts';
import type { Chapter } from '../chapter.ts';
import { command, confirm, narrate, quote } from '../narrator.ts';
import type { Stage } from '../stage.ts';
import { startCentral } from './ovn-control-plane.ts';
import { portAddress, switchName } from './ovn-logical-switch.ts';
import { wirePorts } from './ovn-packets.ts';

interface Database {
  readonly name: string;
  readonly component: string;
}

interface Leader {
  readonly database: Database;
  readonly pod: string;
  readonly term: number;
}

/** The userspace datapath can lose a ping when a pod of its node is replaced. An outage as long as an election costs twenty. */
const STRAY_LOSSES = 5;

const databases: readonly Database[] = [
  { name: 'Northbound', component: 'nb' },
  { name: 'Southbound', component: 'sb' },
];

/** Asks the members themselves: the OVNCentral's status may be a moment behind. */
const leaderAfter = (central: Central, database: Database, earlierTerm: number): Promise<Leader> =>
  waitUntil(`the ${database.name} database has a leader`, async () => {
    const raftStatus = `ovs-appctl -t /run/ovn/ovn${database.component}_db.ctl cluster/status OVN_${database.name}`;
    for (const { metadata } of await central.pods(database.component)) {
      const status = await central.inMember(metadata.name, raftStatus).catch(() => '');
      const term = Number(/^Term: (\d+)/m.exec(status)?.[1]);
      if (status.includes('Role: leader') && term > earlierTerm) return { database, pod: metadata.name, term };
    }
    return false;
  });

const announce = ({ database, pod, term }: Leader): void => narrate(`${pod} leads ${database.name} in term ${term}.`);

const startPings = async (stage: Stage): Promise<Stream | undefined> => {
  if (!stage.hasStarted(wirePorts)) return undefined;
  const { fabric, from, to } = await stage.once(wirePorts);
  narrate(`${from.ip} pings ${to.ip} every ${PING_INTERVAL_MS} ms.`);
  return fabric.stream(from, to);
};

export const ovnLeaderLost: Chapter = {
  title: 'Both Raft leaders are killed',
  tell: async (stage) => {
    const central = await stage.once(startCentral);
    const pings = await startPings(stage);
    const killed = await Promise.all(databases.map((database) => leaderAfter(central, database, 0)));
    killed.forEach(announce);
    narrate('Their servers get SIGKILL, and their pods are deleted.');
    await central.kill(...killed.map(({ pod }) => pod));
    (await Promise.all(killed.map(({ database, term }) => leaderAfter(central, database, term)))).forEach(announce);

    command(`ovn-nbctl --wait=hv sync && ovn-nbctl show ${switchName}`);
    await waitUntil('a change gets through both databases', () => central.nbctl('--wait=hv', 'sync'));
    const shown = await waitUntil('the database answers', () => central.nbctl('show', switchName));
    quote(shown);
    confirm(shown.includes(portAddress), 'The switch and its port are still there, and changes get through.');

    for (const { pod } of killed) await stage.cluster.waitFor(`pod/${pod}`, 'Ready', central.target);
    await central.ready();
    narrate('The old leaders have rejoined, and the OVNCentral is Ready.');
    if (pings === undefined) return;
    const { lost, longestGapMs } = await pings.stop();
    narrate(`Pings lost: ${lost}. Longest gap between answers: ${Math.round(longestGapMs)} ms.`);
    confirm(lost <= STRAY_LOSSES, 'Packets kept flowing: there was no outage.');
  },
};
