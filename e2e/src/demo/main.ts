// `make demo`, on the cluster that a provider has prepared.
import { Cluster } from '../harness/cluster.ts';
import { diagnose } from '../harness/diagnostics.ts';
import { currentSession } from '../providers/target.ts';
import { messageOf, say } from '../system/progress.ts';
import { keepStandIns } from './kept-stand-ins.ts';
import { heading, narrate } from './narrator.ts';
import { chapters, neighbours } from './story.ts';

const session = currentSession();
const cluster = new Cluster(session);

try {
  heading(`Keelson on the ${cluster.provider} cluster`);
  for (const { name, kinds, standIn } of neighbours) {
    narrate((await cluster.standIn(kinds, standIn)) ? `${name} is a stand-in here.` : `${name} is the cluster's own.`);
  }
  for (const [index, chapter] of chapters.entries()) {
    heading(`${index + 1}/${chapters.length}  ${chapter.title}`);
    await chapter.tell(cluster);
  }
} catch (error) {
  process.exitCode = 1;
  say(`\nThe demo failed. ${messageOf(error)}`);
  await diagnose(session, 'demo');
}

if (!session.keep) heading('Cleaning up. KEEP=1 would leave it all running');
await cluster.cleanUp();
if (session.keep && cluster.provider !== 'existing') keepStandIns();
if (process.exitCode === undefined) heading('Done');
