import { MAX_PROFILE_LENGTH, MAX_SUB_LENGTH } from '@keelson/api/iam';
import { digest } from '@keelson/reconcile-kit';
import * as E from 'fp-ts/lib/Either.js';

/** What a verified token says about its bearer. */
export interface Person {
  readonly sub: string;
  readonly email: string | undefined;
  readonly emailUnverified: boolean;
  readonly name: string | undefined;
  readonly groups: readonly string[];
  readonly issuedAt: number;
}

const MAX_LOCAL_PART = 64;

function profileText(claim: unknown): string | undefined {
  if (typeof claim !== 'string' || claim === '') return undefined;
  return Array.from(claim.toWellFormed()).slice(0, MAX_PROFILE_LENGTH).join('');
}

export function personOf(claims: Readonly<Record<string, unknown>>, groupsClaim: string): E.Either<string, Person> {
  const { sub, email, email_verified: verified, name, iat } = claims;
  // Ill-formed text would be stored as another string, which a second person's could equal.
  if (typeof sub !== 'string' || sub === '' || sub.length > MAX_SUB_LENGTH || !sub.isWellFormed()) {
    return E.left(`the sub claim must be a text of 1 to ${MAX_SUB_LENGTH} characters`);
  }
  return E.right({
    sub,
    email: profileText(email),
    emailUnverified: verified === false || verified === 'false',
    name: profileText(name),
    groups: [claims[groupsClaim]].flat().filter((group) => typeof group === 'string'),
    issuedAt: typeof iat === 'number' ? iat : 0,
  });
}

/**
 * Names for a new User, best first: the e-mail's local part, then that with a digest of `sub`.
 * Bindings may already wait for the plain name, so an address that the provider calls unverified does not get it.
 */
export function userNamesFor({
  sub,
  email = '',
  emailUnverified,
}: Pick<Person, 'sub' | 'email' | 'emailUnverified'>): string[] {
  const plain = email
    .replace(/@[^@]*$/, '')
    .toLowerCase()
    .replaceAll(/[^a-z0-9.-]/g, '-')
    .slice(0, MAX_LOCAL_PART)
    .split('.')
    .map((label) => label.replaceAll(/^-+|-+$/g, ''))
    .filter((label) => label !== '')
    .join('.');
  const unique = [8, 32].map((length) => `${plain || 'user'}-${digest(sub, length)}`);
  return plain === '' || emailUnverified ? unique : [plain, ...unique];
}
