import { string } from './scalars.ts';
import type { Schema } from './schema.ts';

/** A name without dots, as a namespace or a Service has. */
export function dnsLabel(maxLength = 63): Schema<string> {
  return string({ minLength: 1, maxLength, pattern: /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/ });
}

/** The name of most Kubernetes objects. */
export function objectName(maxLength = 253): Schema<string> {
  const pattern = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
  return string({ minLength: 1, maxLength, pattern });
}
