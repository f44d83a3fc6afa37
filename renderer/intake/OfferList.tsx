import { memo } from 'react';
import { commandLine } from '../../electron/contract/command-line.ts';
import type { Findings } from '../../electron/contract/offers.ts';
import { Checkbox } from '../ui/Checkbox.tsx';
import { grouped } from '../ui/format.ts';
import { t } from '../ui/i18n.ts';
import type { ChangeChoices, Choice } from './choices.ts';
import { OfferView } from './OfferView.tsx';

interface OfferListProps {
  pick: Findings['pick'];
  choices: Choice[];
  change: ChangeChoices;
}

/** Whatever is chosen is shown in full, since that is what the user agrees to. */
export function OfferList({ pick, choices, change }: OfferListProps) {
  const [only] = choices;
  if (only && choices.length === 1) return <OfferView choice={only} change={change} />;

  const choose = (isChosen: (choice: Choice) => boolean) => change((choice) => ({ chosen: isChosen(choice) }));

  if (pick === 'one') {
    const chosen = choices.find((choice) => choice.chosen);
    return (
      <>
        <div className="ways card divided" role="radiogroup" aria-label={t('Ways to start it')}>
          {choices.map(({ offer, chosen }) => (
            <Checkbox
              key={offer.id}
              radioGroup="way"
              checked={chosen}
              onChange={() => choose((choice) => choice.offer === offer)}
            >
              <b>{offer.source}</b>
              <span className="mono muted clip">{offer.entry.url ?? commandLine(offer.entry)}</span>
            </Checkbox>
          ))}
        </div>
        {chosen && <OfferView key={chosen.offer.id} choice={chosen} change={change} />}
      </>
    );
  }

  const isNew = ({ clash }: Choice) => clash.kind !== 'identical';
  return (
    <>
      <div className="row">
        <Checkbox
          checked={choices.some(isNew) && choices.filter(isNew).every((choice) => choice.chosen)}
          onChange={(all) => choose((choice) => all && isNew(choice))}
        >
          {t('Select all')}
        </Checkbox>
        <span className="meta">
          {t('{count} of {total} chosen', {
            count: choices.filter(({ chosen }) => chosen).length,
            total: grouped(choices.length),
          })}
        </span>
      </div>
      <div className="offers card divided">
        {choices.map((choice) => (
          <TickedOffer key={choice.offer.id} choice={choice} change={change} />
        ))}
      </div>
    </>
  );
}

const TickedOffer = memo(({ choice, change }: { choice: Choice; change: ChangeChoices }) => (
  <section className="stack" aria-label={choice.offer.name}>
    <div className="row">
      <Checkbox
        checked={choice.chosen}
        onChange={(chosen) => change((other) => (other.offer === choice.offer ? { chosen } : undefined))}
      >
        <b>{choice.offer.name}</b>
      </Checkbox>
      {choice.clash.kind === 'identical' && <span className="badge">{t('Already added')}</span>}
    </div>
    {choice.chosen && <OfferView choice={choice} change={change} />}
  </section>
));
