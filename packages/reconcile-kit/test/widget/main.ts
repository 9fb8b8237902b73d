import { runOperator } from '../../src/index.ts';
import { operator } from './operator.ts';

await runOperator(operator);
