import type { IDToken, ServerMetadata } from 'openid-client';
import { Refusal } from '@/lib/model/refusal';
import type { Grant } from './grants';

/**
 * Whether a sign-in first asks for the scope `groups`, where no flag names the scopes. Dex and Okta's org server give no
 * groups without it; Entra ID, Google and stock Keycloak refuse a sign-in that asks for it.
 */
export const asksForGroups = (provider: ServerMetadata, grants: Grant[]) =>
  grants.some(({ group }) => group !== '*') && (provider.scopes_supported?.includes('groups') ?? false);

export const defaultScopes = (groups: boolean) => ['email', 'profile', ...(groups ? ['groups'] : [])];

/** Entra ID replaces a list of over 200 groups with a pointer to Microsoft Graph. */
export const hasTooManyGroups = (claims: IDToken, claim: string) => claim in Object(claims._claim_names);

export const tooManyGroups = (user: string) =>
  new Refusal(
    'forbidden',
    `${user} is in too many groups for the provider to list. Have it send only the groups that are assigned to the application, or admit by role.`,
  );

export const noGroups = (user: string, claim: string) =>
  new Refusal(
    'forbidden',
    `The provider sent no "${claim}" claim for ${user}. Either the account is in no group, or the provider must be set up to send that claim to Portlight.`,
  );
