// `make demo`, on the cluster that a provider has prepared.
import { Cluster } from '../harness/cluster.ts';
import { diagnose } from '../harness/diagnostics.ts';
import { currentSession } from '../providers/target.ts';
import { messageOf, say } from '../system/progress.ts';
import { despiteInterruption, interrupt, interruptionSignal } from '../system/run.ts';
import { keepStandIns } from './kept-stand-ins.ts';
import { heading, narrate } from './narrator.ts';
import { showKeelson } from './plugin.ts';
import { Stage } from './stage.ts';
import { giveHeadStarts, planStory } from './story.ts';

const session = currentSession();
const cluster = new Cluster(session);
const stage = new Stage(cluster);

const tellStory = async (): Promise<void> => {
  heading(`Keelson on the ${cluster.provider} cluster`);
  const plan = await planStory(cluster);
  giveHeadStarts(stage, plan);
  for (const [index, { chapter, skippedBecause }] of plan.entries()) {
    heading(`${index + 1}/${plan.length}  ${chapter.title}`);
    if (skippedBecause === undefined) await chapter.tell(stage);
    else narrate(`Skipped: ${skippedBecause}.`);
  }
};

const explain = async (error: unknown): Promise<void> => {
  say(`\nThe demo failed. ${messageOf(error)}`);
  await showKeelson(cluster, 'status');
  await diagnose(session, 'demo');
};

// The stand-ins live in this process and have finalizers to release, so it stays to clean up after Ctrl-C.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, interrupt);
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

try {
  await tellStory();
} catch (error) {
  process.exitCode = 1;
  if (!interruptionSignal().aborted) await explain(error).catch((problem: unknown) => say(messageOf(problem)));
  interrupt();
}

await stage.settle();
await despiteInterruption(() => cluster.cleanUp());
if (session.keep && cluster.provider !== 'existing') keepStandIns();
if (process.exitCode === undefined) heading('Done');
