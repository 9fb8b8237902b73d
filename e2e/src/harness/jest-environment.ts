import { TestEnvironment } from 'jest-environment-node';
import { currentSession } from '../providers/target.ts';
import { messageOf, say } from '../system/progress.ts';
import { diagnose } from './diagnostics.ts';

interface TestEvent {
  readonly name: string;
  readonly error?: unknown;
  readonly test?: { readonly name: string };
}

/** Looks at the cluster at the moment of a failure, before any clean-up. */
export default class DiagnosingEnvironment extends TestEnvironment {
  async handleTestEvent({ name, error, test }: TestEvent): Promise<void> {
    if (name !== 'test_fn_failure' && name !== 'hook_failure') return;
    const title = test?.name ?? 'set-up or clean-up';
    // jest itself reports failures only when the whole file has run.
    say(`\nFailed: ${title}\n${messageOf(error)}`);
    await diagnose(currentSession(), title).catch((problem) => say(`No diagnostics: ${messageOf(problem)}`));
  }
}
