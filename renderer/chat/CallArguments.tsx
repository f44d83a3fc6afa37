import type { CallPart } from '../../electron/contract/messages.ts';
import { t } from '../ui/i18n.ts';
import { JsonBlock, PlainBlock } from '../ui/TextBlock.tsx';
import { splitPassages } from './call-arguments.ts';

export function CallArguments({ values }: { values: CallPart['arguments'] }) {
  const { passages, others } = splitPassages(values);
  const hasOnlyPassages = passages.length > 0 && Object.keys(others).length === 0;
  return (
    <>
      {!hasOnlyPassages && <JsonBlock title={t('Arguments')} value={others} />}
      {passages.map(({ name, text }) => (
        <PlainBlock key={name} title={t('Argument {name}', { name: JSON.stringify(name) })} text={text} />
      ))}
    </>
  );
}
