import * as z from 'zod';
import { nothing, route } from './common.ts';
import { byName } from './entries.ts';

export const signInRequests = {
  /**
   * Opens the browser, and answers when the user has finished there and the server has been started again.
   * Call it only because the user asked. A second call replaces the first, which ends as `cancelled`.
   * `not-needed`: the server works as it is, so no browser was opened.
   */
  'signIn.start': route(byName, z.object({ outcome: z.enum(['signed-in', 'not-needed', 'cancelled']) })),
  'signIn.cancel': route(byName, nothing),
  /** Forgets the server's tokens, and asks the service to revoke them. */
  'signIn.signOut': route(byName, nothing),
  /** `waitingAt` is the page that a sign-in under way has opened. */
  'signIn.status': route(byName, z.object({ signedIn: z.boolean(), waitingAt: z.string().optional() })),
};
