import { runOperator } from '@keelson/reconcile-kit';
import { operator } from './operator.ts';

await runOperator(operator);
