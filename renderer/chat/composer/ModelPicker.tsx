import { Check, KeyRound } from 'lucide-react';
import { useRef, useState } from 'react';
import type { Model } from '../../../electron/contract/models.ts';
import { request } from '../../state/bridge.ts';
import { navigate } from '../../state/route.ts';
import { useLoad } from '../../ui/async.ts';
import { Button } from '../../ui/Button.tsx';
import { matcher } from '../../ui/format.ts';
import { t } from '../../ui/i18n.ts';
import { ListNote, OptionList } from '../../ui/OptionList.tsx';
import { type Anchored, Popover } from '../../ui/Popover.tsx';
import { PickerSearch } from './PickerSearch.tsx';

export function ModelPicker({
  current,
  onPick,
  ...anchored
}: Anchored & { current?: string; onPick(model: string): void }) {
  const input = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState('');
  const { value: groups = [], problem } = useLoad(() => request('models.list'));
  const matches = matcher(query);
  const typed = query.trim();

  const option = ({ name, label, tools }: Model, group: string) => ({
    id: name,
    group,
    pick: () => onPick(name),
    content: (
      <>
        <span className="grow clip">{label}</span>
        {tools === false && <span className="badge">{t('No native tools')}</span>}
        {name === current && <Check aria-label={t('Chosen')} />}
      </>
    ),
  });
  const options = groups.flatMap(({ models, label }) =>
    models.filter((model) => matches(`${model.name} ${model.label}`)).map((model) => option(model, label)),
  );
  if (/^[^/\s]+\/\S+$/.test(typed) && !options.some(({ id }) => id === typed)) {
    options.push(option({ name: typed, label: typed }, t('As typed')));
  }
  options.sort((a, b) => Number(b.id === typed) - Number(a.id === typed));

  return (
    <Popover label={t('Models')} {...anchored}>
      <PickerSearch
        ref={input}
        label={t('Search models')}
        placeholder={t('Search, or type provider/id')}
        value={query}
        onChange={setQuery}
      />
      <OptionList label={t('Models')} options={options} input={input} />
      {options.length === 0 && (
        <ListNote>
          {problem?.cause ?? (typed ? t('Nothing matches.') : t('Models appear here as your providers list them.'))}
        </ListNote>
      )}
      {groups.map(
        ({ provider, label, problem }) =>
          problem && (
            <ListNote key={provider}>
              {label}: {problem.cause} {problem.fix}
            </ListNote>
          ),
      )}
      <footer>
        <Button look="quiet" icon={KeyRound} onClick={() => navigate({ screen: 'settings' })}>
          {t('Providers and keys')}
        </Button>
      </footer>
    </Popover>
  );
}
