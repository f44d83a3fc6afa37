import type { Ref } from 'react';

interface PickerSearchProps {
  label: string;
  placeholder?: string;
  value: string;
  onChange(value: string): void;
  ref?: Ref<HTMLInputElement>;
}

export function PickerSearch({ label, placeholder = label, onChange, ...input }: PickerSearchProps) {
  return (
    <input
      {...input}
      className="picker-search"
      aria-label={label}
      placeholder={placeholder}
      spellCheck={false}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
