import { TextArea } from '../ui/Field.tsx';
import { t } from '../ui/i18n.ts';

export const VIEWS = [
  { value: 'form', label: t('Form') },
  { value: 'json', label: 'JSON' },
] as const;

interface JsonInputProps {
  label: string;
  placeholder: string;
  value: string;
  onChange(value: string): void;
}

export function JsonInput({ label, ...rest }: JsonInputProps) {
  return (
    <TextArea
      className="mono json-input"
      aria-label={label}
      spellCheck={false}
      onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
        if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
      }}
      {...rest}
    />
  );
}
