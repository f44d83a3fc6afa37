import { useState } from 'react';
import type { Model } from '../../electron/contract/models.ts';
import { Connected, ProviderForm } from '../settings/ProviderForm.tsx';
import { request } from '../state/bridge.ts';
import { navigate } from '../state/route.ts';
import { useLoad } from '../ui/async.ts';
import { Button } from '../ui/Button.tsx';
import { focusScreen } from '../ui/focus.ts';
import { t } from '../ui/i18n.ts';
import { Problem } from '../ui/Problem.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { choose } from './target.ts';

function begin(model: string) {
  choose(undefined, { model });
  focusScreen();
}

export function FirstRun() {
  const providers = useLoad(() => request('providers.list'));
  const found = useLoad(() => request('models.list'));
  const [providerId, setProviderId] = useState<string>();
  const [connected, setConnected] = useState<{ id: string; models: Model[] }>();

  const keyed =
    providers.value?.filter(({ keyRequired, fields }) => keyRequired && !fields.some(({ required }) => required)) ?? [];
  const provider = keyed.find(({ id }) => id === providerId) ?? keyed[0];
  const models = [...(connected?.models ?? []), ...(found.value?.flatMap((group) => group.models) ?? [])];
  const names = [...new Set(models.map(({ name }) => name))];
  if (!provider) return <Problem problem={providers.problem} />;

  return (
    <>
      <div className="first-run card divided">
        <div className="stack">
          <Segmented
            label={t('Provider')}
            options={keyed.map(({ id, label }) => ({ value: id, label }))}
            value={provider.id}
            onChange={setProviderId}
          />
          <ProviderForm
            key={provider.id}
            provider={provider}
            keyOnly
            onSaved={(models) => setConnected({ id: provider.id, models })}
          >
            {connected?.id === provider.id && <Connected models={connected.models} />}
          </ProviderForm>
        </div>
        {names.length > 0 && (
          <section aria-label={t('Models')}>
            <h2>{t('Choose a model')}</h2>
            <div className="first-run-models row wrap">
              {names.map((model) => (
                <Button key={model} onClick={() => begin(model)}>
                  {model}
                </Button>
              ))}
            </div>
          </section>
        )}
      </div>
      <Button look="quiet" onClick={() => navigate({ screen: 'settings' })}>
        {t('Use a local model or another provider')}
      </Button>
    </>
  );
}
