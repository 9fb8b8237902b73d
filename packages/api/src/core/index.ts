export * from './built-in.ts';
export * from './kinds.ts';
export * from './pod-settings.ts';
export * from './selector.ts';
