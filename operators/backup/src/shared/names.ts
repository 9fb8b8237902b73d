import { digest } from '@keelson/reconcile-kit';

/** `<stem>-<suffix>` as a DNS label. The stem is cut to fit, so the suffix alone must make it unique. */
export function suffixed(stem: string, suffix: string, maxLength = 63): string {
  const kept = stem.replaceAll('.', '-').slice(0, maxLength - suffix.length - 1);
  return `${kept.replace(/-+$/, '')}-${suffix}`;
}

/** The name holds the owner's UID, so an object that is recreated under the same name never meets its forerunner's. */
export function childName(owner: { readonly name: string; readonly uid: string }, role: string, turn = ''): string {
  return suffixed(owner.name, `${role}-${digest(owner.uid + turn, 8)}`);
}

/** `20260131T090000Z`. */
export function compactTime(time: string): string {
  return time.replaceAll(/[-:]/g, '');
}
