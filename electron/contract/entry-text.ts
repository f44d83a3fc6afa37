import type { ServerEntry } from './entries.ts';
import { mapValues } from './json.ts';

/** Whether a variable's or header's name suggests that its value is a credential. */
export const looksSecret = (name: string) =>
  /key(?!board|word)|token(?!s|iz)|secret|passw|credential|auth(?!or(?!i))|cookie|(^|[_-])(pat|pass|pwd|dsn)$/i.test(
    name,
  );

/** What comes before the token in an `Authorization` header. */
export const AUTH_SCHEME = /^(?:Bearer|Basic|Token) +/i;

export const variableReference = (name: string) => `\${${name}}`;

/** Changes every text of an entry in which references expand. */
export function mapEntryText(entry: ServerEntry, change: (text: string) => string): ServerEntry {
  const changed = { ...entry };
  const { command, args, env, envFile, cwd, url, headers, oauth } = entry;
  if (command) changed.command = change(command);
  if (args) changed.args = args.map((arg) => change(arg));
  if (env) changed.env = mapValues(env, (value) => change(value));
  if (envFile) changed.envFile = change(envFile);
  if (cwd) changed.cwd = change(cwd);
  if (url) changed.url = change(url);
  if (headers) changed.headers = mapValues(headers, (value) => change(value));
  if (oauth) changed.oauth = mapValues(oauth, (value) => (typeof value === 'string' ? change(value) : value));
  return changed;
}

/** Without the fields that say nothing. An empty `enabledTools` does say something: no tool is on. */
export const compactEntry = <Entry extends ServerEntry>(entry: Entry) =>
  Object.fromEntries(
    Object.entries(entry).filter(
      ([key, value]) => value && (key === 'enabledTools' || typeof value !== 'object' || Object.keys(value).length > 0),
    ),
  ) as Entry;

/** `name`, or else the first of `name-2`, `name-3` and so on that is not taken. */
export function freeName(name: string, isTaken: (name: string) => boolean) {
  let free = name;
  for (let number = 2; isTaken(free); number++) free = `${name}-${number}`;
  return free;
}
