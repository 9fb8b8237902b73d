export { withApiFaults, type FaultReport } from './api-faults.ts';
export { withCrashAfterEachWrite } from './crashes.ts';
export { operatorsWithScenarios, scenarioOf, type FaultScenario } from './scenario.ts';
export { Stage } from './stage.ts';
