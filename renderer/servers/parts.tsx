import type { ReactNode } from 'react';
import { commandLine } from '../../electron/contract/command-line.ts';
import type { Server, ServerProblem } from '../../electron/contract/servers.ts';
import { request } from '../state/bridge.ts';
import { attempt } from '../state/toasts.ts';
import { Disclosure } from '../ui/Disclosure.tsx';
import { t } from '../ui/i18n.ts';
import { Problem } from '../ui/Problem.tsx';
import { Switch } from '../ui/Switch.tsx';
import { PlainBlock } from '../ui/TextBlock.tsx';

export function launchLine({ builtin, entry }: Server) {
  if (builtin) return t('Built in');
  return entry.command ? commandLine(entry) : entry.url;
}

export function EnableSwitch({ server: { name, state } }: { server: Server }) {
  const enable = (on: boolean) => attempt(request('servers.switch', { name, disabled: !on }));
  return <Switch label={t('Enable {name}', { name })} checked={state.status !== 'disabled'} onChange={enable} />;
}

export function LogEnd({ log }: { log: string }) {
  if (!log) return null;
  return (
    <Disclosure label={t('End of the log')}>
      <PlainBlock title={t('Log')} text={log} />
    </Disclosure>
  );
}

export function ServerProblemView({ problem, children }: { problem: ServerProblem; children?: ReactNode }) {
  return (
    <Problem problem={{ cause: problem.cause, fix: problem.fix.text }}>
      {children}
      <LogEnd log={problem.log} />
    </Problem>
  );
}
