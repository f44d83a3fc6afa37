import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { JsonObject } from '../../contract/common.ts';
import { Failure } from '../../contract/failure.ts';
import { isObject } from '../../contract/json.ts';
import { MASK, type Masker } from '../config/masker.ts';
import { looksLikeToken, namesCredential } from './tokens.ts';

const UNMISTAKABLE_LENGTH = 12;

// Such as the password "postgres", which is a database's name too.
const WORD_OR_NUMBER = /^([a-z]+|\d+)$/;

// Any value that a server lacks is stored as a secret, also its folder.
const isPath = (value: string) => isAbsolute(value) && existsSync(value);

/**
 * Keeps secrets out of what one server hands to a chat, a model or another program: those that it was given, and the
 * tokens of other servers and of models, which it may come across in a file. A value that may be ordinary text stays.
 */
export class OwnSecrets {
  readonly #masker: Masker;
  readonly #given = new Set<string>();
  #hasHidden = false;

  constructor(masker: Masker) {
    this.#masker = masker;
  }

  /** The masker must know the value too. */
  readonly remember = (name: string, value: string) => {
    const isSecret = value.length >= UNMISTAKABLE_LENGTH || (namesCredential(name) && !WORD_OR_NUMBER.test(value));
    if (isSecret && !isPath(value)) this.#given.add(value);
  };

  readonly hideIn = <Value>(value: Value): Value => {
    if (this.#masker.isEmpty) return value;
    if (typeof value === 'string') return this.#masker.mask(value, this.#hides) as Value;
    if (Array.isArray(value)) return value.map(this.hideIn) as Value;
    return isObject(value) ? (Object.fromEntries(this.hideIn(Object.entries(value))) as Value) : value;
  };

  /** A file that is read and written back whole would lose its secret. */
  refuseMaskIn(args: JsonObject) {
    if (!this.#hasHidden || !JSON.stringify(args).match(/•+/g)?.includes(MASK)) return;
    throw new Failure(
      `The arguments hold ${MASK}, which stands for a secret that was hidden in an earlier result. The call was not made.`,
      'Change only the text around the secret, so that its real value is not overwritten.',
    );
  }

  readonly #hides = (secret: string) => {
    const isHidden = this.#given.has(secret) || (looksLikeToken(secret) && !isPath(secret));
    this.#hasHidden ||= isHidden;
    return isHidden;
  };
}
