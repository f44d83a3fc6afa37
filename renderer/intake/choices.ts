import { freeName } from '../../electron/contract/entry-text.ts';
import type { Clash, FieldValues, Findings, Offer } from '../../electron/contract/offers.ts';
import { useHost } from '../state/host.ts';

/** What the user has decided about one offer. */
export interface Choice {
  offer: Offer;
  chosen: boolean;
  name: string;
  /** How it stands to a saved server called `name`. */
  clash: Clash;
  values: FieldValues;
  replace: boolean;
  keepSecrets: boolean;
  autoApprove: boolean;
}

type PatchOf = (choice: Choice) => Partial<Choice> | undefined;

export type ChangeChoices = (patchOf: PatchOf) => void;

/** A choice that gets no patch stays the same object, and so is not drawn again. */
export const patched = (choices: Choice[], patchOf: PatchOf) =>
  choices.map((choice) => {
    const patch = patchOf(choice);
    return patch ? { ...choice, ...patch } : choice;
  });

export const firstChoices = ({ offers, pick }: Findings) =>
  offers.map(
    (offer, index): Choice => ({
      offer,
      chosen: pick === 'one' || offers.length === 1 ? index === 0 : offer.clash.kind !== 'identical',
      name: offer.name,
      clash: offer.clash,
      values: Object.fromEntries(offer.fields.flatMap((field) => (field.default ? [[field.name, field.default]] : []))),
      replace: false,
      keepSecrets: false,
      autoApprove: false,
    }),
  );

/** Unless the user chose to replace a server of the same name, both are kept. */
export function savedName({ name, clash, replace }: Choice) {
  if (clash.kind !== 'different' || replace) return name.trim();
  const taken = new Set(useHost.getState().servers.map((server) => server.name));
  return freeName(name.trim(), (candidate) => taken.has(candidate));
}
