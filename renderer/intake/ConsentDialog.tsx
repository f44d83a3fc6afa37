import './intake.css';
import { type KeyboardEvent, useCallback, useEffect, useState } from 'react';
import { Failure } from '../../electron/contract/failure.ts';
import type { Findings } from '../../electron/contract/offers.ts';
import { request } from '../state/bridge.ts';
import { navigate } from '../state/route.ts';
import { showToast } from '../state/toasts.ts';
import { useLoad } from '../ui/async.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, DialogFooter } from '../ui/Dialog.tsx';
import { Form } from '../ui/Field.tsx';
import { plural, t, translateKnown } from '../ui/i18n.ts';
import { Notice } from '../ui/Notice.tsx';
import { Problem } from '../ui/Problem.tsx';
import { type ChangeChoices, type Choice, firstChoices, patched, savedName } from './choices.ts';
import { OfferList } from './OfferList.tsx';
import { closeIntake, type FindServers, useIntake } from './open.ts';
import { SetupFooter, useSetup } from './setup.tsx';

/** More than these are left to the background discovery, which starts a few at a time. */
const MAX_STARTED_AT_ONCE = 5;

export function ConsentDialog({ find }: { find: FindServers }) {
  const { value: findings, problem } = useLoad(find);
  if (findings?.offers.length) return <Offers findings={findings} />;
  const isReading = !findings && !problem;
  return (
    <Dialog
      title={isReading ? t('Looking for servers…') : t('No server was found')}
      description={t('Nothing has been run or saved.')}
      onClose={closeIntake}
    >
      <div className="stack">
        <Problem problem={problem} />
        {findings?.problems.map((cause, index) => (
          <Problem key={index} problem={{ cause, fix: '' }} />
        ))}
        <DialogFooter>
          <Button onClick={closeIntake}>{isReading ? t('Cancel') : t('OK')}</Button>
        </DialogFooter>
      </div>
    </Dialog>
  );
}

/** Saves in one write those that need no set-up, and notes their names in `added`. */
async function addPlain(chosen: Choice[], added: Map<string, string>) {
  const choices = chosen.map((choice) => {
    const { offer, values, autoApprove } = choice;
    return { id: offer.id, name: savedName(choice), values, autoApprove };
  });
  const ids = new Set(await request('intake.addPlain', { choices }));
  for (const { id, name } of choices) if (ids.has(id)) added.set(id, name);
}

function Offers({ findings }: { findings: Findings }) {
  const [untouched] = useState(() => firstChoices(findings));
  const [choices, setChoices] = useState(untouched);
  const [progress, setProgress] = useState('');
  const setup = useSetup();
  const chosen = choices.filter((choice) => choice.chosen);

  useEffect(() => {
    useIntake.setState({ installing: setup.busy });
    return () => useIntake.setState({ installing: false });
  }, [setup.busy]);

  const change: ChangeChoices = useCallback((patchOf) => setChoices((choices) => patched(choices, patchOf)), []);

  // A paste and an Enter that were meant for the composer are not consent.
  function ignoreStrayEnter({ key, target, nativeEvent }: KeyboardEvent) {
    if (key === 'Enter' && target instanceof HTMLInputElement && choices === untouched) nativeEvent.preventDefault();
  }

  const add = () =>
    setup.start(async (setupId, cancelled) => {
      if (chosen.some(({ name }) => !name.trim())) throw new Failure(t('The server needs a name.'));
      const start = chosen.length <= MAX_STARTED_AT_ONCE;
      const added = new Map<string, string>();
      try {
        setProgress('');
        if (!start) await addPlain(chosen, added);
        for (const choice of chosen.filter(({ offer }) => !added.has(offer.id))) {
          if (cancelled.aborted) break;
          const { offer, values, replace, keepSecrets, autoApprove } = choice;
          const name = savedName(choice);
          setProgress(
            t('Adding {name}…', { name }) + (chosen.length > 1 ? ` ${added.size + 1} / ${chosen.length}` : ''),
          );
          await request('intake.install', {
            id: offer.id,
            name,
            values,
            replace,
            keepSecrets,
            autoApprove,
            start,
            setupId,
          });
          added.set(offer.id, name);
        }
      } finally {
        // After a failure or a cancel, trying again leaves these alone.
        change(({ offer }) => {
          const name = added.get(offer.id);
          return name === undefined ? undefined : { chosen: false, name, clash: { kind: 'identical' } };
        });
      }
      if (cancelled.aborted) {
        const text = plural(
          added.size,
          '{count} server had already been added.',
          '{count} servers had already been added.',
        );
        if (added.size > 0) showToast({ text });
        return;
      }
      closeIntake();
      navigate({ screen: 'servers', name: added.size === 1 ? [...added.values()][0] : undefined });
    });

  return (
    <Dialog
      title={findings.pick === 'any' && choices.length > 1 ? t('Add these servers?') : t('Add this server?')}
      description={
        findings.offers.some(({ entry }) => entry.command)
          ? t('A local server runs with your rights on this computer. Add only what you trust.')
          : t('A remote server receives whatever its tools are called with. Add only what you trust.')
      }
      onClose={closeIntake}
    >
      <Form onSubmit={add}>
        <fieldset className="stack" disabled={setup.busy} onKeyDown={ignoreStrayEnter}>
          {findings.problems.length > 0 && (
            <Notice>
              {findings.problems.map((problem, index) => (
                <p key={index}>{translateKnown(problem)}</p>
              ))}
            </Notice>
          )}
          <OfferList pick={findings.pick} choices={choices} change={change} />
        </fieldset>
        <SetupFooter
          setup={setup}
          action={t('Add')}
          progress={progress}
          disabled={chosen.length === 0}
          onClose={closeIntake}
        />
      </Form>
    </Dialog>
  );
}
