export { withApiFaults, type FaultReport } from './api-faults.ts';
export { withCrashAfterEachWrite } from './crashes.ts';
export { FAIR_WAIT, withCrowd } from './crowd.ts';
export { withFailingObject } from './failing-object.ts';
export { withPausedLeader } from './paused-leader.ts';
export { operatorsWithScenarios, scenarioOf, type FaultScenario } from './scenario.ts';
export { NEIGHBOURS } from './specimens.ts';
export { Stage } from './stage.ts';
export { withUndecodableObjects } from './undecodable.ts';
