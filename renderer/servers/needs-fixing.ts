import type { Server } from '../../electron/contract/servers.ts';

/** It will not work until the user does something. */
export const needsFixing = ({ state }: Server) => state.status === 'failed' || state.status === 'needs-input';
