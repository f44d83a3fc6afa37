import { Checkbox } from './Checkbox.tsx';

interface ChecksProps {
  options: { value: string; label: string }[];
  chosen: string[];
  onChange(chosen: string[]): void;
}

/** Any number of choices among a few, all in view. */
export function Checks({ options, chosen, onChange }: ChecksProps) {
  return (
    <div className="checks">
      {options.map(({ value, label }) => (
        <Checkbox
          key={value}
          checked={chosen.includes(value)}
          onChange={(on) => onChange(on ? [...chosen, value] : chosen.filter((other) => other !== value))}
        >
          {label}
        </Checkbox>
      ))}
    </div>
  );
}
