import { runOperator } from '@keelson/reconcile-kit';
import { agent } from './agent.ts';

await runOperator(agent);
