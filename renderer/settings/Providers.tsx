import { Check, ChevronRight, Cloud, Cpu, Globe, type LucideIcon, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Model, Provider } from '../../electron/contract/models.ts';
import { request } from '../state/bridge.ts';
import { attempt } from '../state/toasts.ts';
import { useLoad } from '../ui/async.ts';
import { Button } from '../ui/Button.tsx';
import { TextField } from '../ui/Field.tsx';
import { tabStopIfScrolls } from '../ui/focus.ts';
import { t } from '../ui/i18n.ts';
import { Problem } from '../ui/Problem.tsx';
import { Status } from '../ui/Status.tsx';
import { Connected, ProviderForm } from './ProviderForm.tsx';

const ICONS = { cloud: Cloud, local: Cpu, custom: Globe };
const KEY_WORDS = { stored: t('Key stored'), environment: t('Key from the environment') };
const KEY_LOCATIONS = {
  none: t('Keys that you enter are encrypted on this computer.'),
  keychain: t('Keys are encrypted, and the key that unlocks them is in your system keychain.'),
  file: t(
    'Keys are encrypted. No system keychain was found, so the key that unlocks them is in a file that only you can read.',
  ),
};
const NEW_ENDPOINT: Provider = {
  id: '',
  label: t('Add an OpenAI-compatible endpoint'),
  kind: 'custom',
  configured: false,
  key: 'none',
  fields: [{ name: 'baseUrl', label: t('Base URL'), value: '', placeholder: 'https://example.com/v1', required: true }],
};

export function Providers() {
  const [openId, setOpenId] = useState<string>();
  const [newId, setNewId] = useState('');
  const [checked, setChecked] = useState<{ id: string; models?: Model[] }>();
  const { value: providers, problem } = useLoad(() => request('providers.list'), checked);
  const keyLocation = useLoad(() => request('secrets.keyLocation'), checked).value;
  if (!providers) return <Problem problem={problem} />;

  const folding = (id: string) => ({ open: openId === id, onToggle: () => setOpenId(openId === id ? undefined : id) });
  const saved = (id: string) => (models: Model[]) => {
    setChecked({ id, models });
    setOpenId(id);
    if (openId === NEW_ENDPOINT.id) setNewId('');
  };
  async function forget(id: string) {
    await request('providers.remove', { id });
    setChecked({ id });
    // Folding it also drops what was typed into its form.
    setOpenId(undefined);
  }
  const isTaken = providers.some(({ id }) => id === newId.trim());

  return (
    <>
      <div className="card divided">
        {providers.map((provider) => (
          <ProviderRow key={provider.id} provider={provider} icon={ICONS[provider.kind]} {...folding(provider.id)}>
            <ProviderForm provider={provider} onSaved={saved(provider.id)}>
              {(provider.key === 'stored' || provider.fields.some(({ value, setBy }) => value && !setBy)) && (
                <Button look="danger" onClick={() => attempt(forget(provider.id))}>
                  {t('Forget')}
                </Button>
              )}
            </ProviderForm>
            {checked?.id === provider.id && checked.models && <ModelList models={checked.models} />}
          </ProviderRow>
        ))}
        <ProviderRow provider={NEW_ENDPOINT} icon={Plus} {...folding(NEW_ENDPOINT.id)}>
          <TextField
            label={t('Name')}
            placeholder="my-endpoint"
            error={isTaken ? t('A provider already has this name.') : undefined}
            value={newId}
            onChange={setNewId}
          />
          <fieldset disabled={isTaken}>
            <ProviderForm provider={{ ...NEW_ENDPOINT, id: newId.trim() }} onSaved={saved(newId.trim())} />
          </fieldset>
        </ProviderRow>
      </div>
      {keyLocation && <p className="meta">{KEY_LOCATIONS[keyLocation]}</p>}
    </>
  );
}

function ProviderRow({
  provider,
  icon: Icon,
  open,
  onToggle,
  children,
}: {
  provider: Provider;
  icon: LucideIcon;
  open: boolean;
  onToggle(): void;
  children: ReactNode;
}) {
  return (
    <div className="provider">
      <button type="button" className="row" aria-expanded={open} onClick={onToggle}>
        <Icon className="muted" />
        <b className="grow clip">{provider.label}</b>
        {provider.key !== 'none' && <Status icon={Check} tone="good" word={KEY_WORDS[provider.key]} />}
        <ChevronRight className="chevron" />
      </button>
      {open && <div className="stack">{children}</div>}
    </div>
  );
}

function ModelList({ models }: { models: Model[] }) {
  return (
    <div className="provider-models row wrap" role="status" ref={tabStopIfScrolls}>
      <Connected models={models} />
      {models.map(({ name, label }) => (
        <span className="badge" key={name}>
          {label}
        </span>
      ))}
    </div>
  );
}
