export * from './central.ts';
export * from './central-defaults.ts';
export * from './chassis.ts';
export * from './restore.ts';
export { checkTargetCluster } from './shared.ts';
export type { DeploymentSpec, ImageSpec, Placement, S3Spec, VerticalAutoscaling } from './shared.ts';
