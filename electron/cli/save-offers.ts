import { errorText, explain, Failure } from '../contract/failure.ts';
import type { FieldValues, Offer } from '../contract/offers.ts';
import { suggest } from '../contract/suggest.ts';
import type { Host } from '../host/index.ts';
import { UsageError } from './command.ts';
import { askConsent, describeOffer } from './consent.ts';
import { canAsk } from './input.ts';
import { note, noteProblem, oneLine, print } from './output.ts';
import { countOfTools, problemOf } from './server-report.ts';

const CONNECTIONS_AT_ONCE = 4;

export interface SaveOptions {
  value?: string[];
  yes?: boolean;
  replace?: boolean;
  keepSecrets?: boolean;
  json?: boolean;
}

function givenValues(pairs: string[], offers: Offer[]): FieldValues {
  const known = offers.flatMap((offer) => offer.fields.map(({ name }) => name));
  const values = new Map<string, string[]>();
  for (const pair of pairs) {
    const [, name = '', value = ''] = /^([^=]*)=(.*)$/s.exec(pair) ?? [];
    if (!name) throw new UsageError('--value takes NAME=VALUE.');
    if (!known.includes(name))
      throw new UsageError(`No server here takes a value named "${name}".`, suggest(name, known));
    values.set(name, [...(values.get(name) ?? []), value]);
  }
  return Object.fromEntries(values);
}

/** Saves each offer that is agreed to, and connects to it once. Gives what was not saved, and what does not work. */
export async function saveOffers(host: Host, offers: Offer[], options: SaveOptions) {
  const values = givenValues(options.value ?? [], offers);
  const report = options.json ? note : print;
  host.subscribe((event) => event.type === 'setup-output' && note(event.lines.join('\n'), 'dim'));
  const saved: string[] = [];
  const failures: string[] = [];
  const choices = offers.map(({ id, name }) => ({ id, name, values }));
  // Whatever keeps them from being saved together is told below, for each.
  const added = new Set(options.yes ? await host.request('intake.addPlain', { choices }).catch(() => []) : []);
  for (const offer of offers) {
    try {
      if (added.has(offer.id)) note(describeOffer(offer));
      if (added.has(offer.id) || (await addOne(host, offer, values, options)) !== 'unchanged') saved.push(offer.name);
      else report(`${offer.name} is already there.`);
    } catch (error) {
      noteProblem(explain(error), offer.name);
      failures.push(`${offer.name}: ${errorText(error)}`);
    }
  }
  const problems: string[] = [];
  const waiting = saved.values();
  const connectEach = async () => {
    for (const name of waiting) problems.push(...(await connect(host, name, report)));
  };
  await Promise.all(Array.from({ length: CONNECTIONS_AT_ONCE }, connectEach));
  return { failures, problems };
}

async function addOne(
  host: Host,
  offer: Offer,
  values: FieldValues,
  { yes, replace, keepSecrets = false }: SaveOptions,
) {
  const { id, name, clash } = offer;
  if (clash.kind === 'identical' && Object.keys(values).length === 0) return 'unchanged';
  note(describeOffer(offer));
  if (clash.kind === 'different' && !replace) {
    throw new Failure('A different server has this name.', 'Replace it with --replace, or choose another with --name.');
  }
  if (!yes && !canAsk())
    throw new Failure('Nothing was saved: there is no terminal to ask on.', 'To agree, add --yes.');
  const answers = yes ? { values, keepSecrets } : await askConsent(offer, values, keepSecrets);
  if (!answers) throw new Failure('It was not added.');
  return host.request('intake.install', { id, name, replace, ...answers, start: false, setupId: id });
}

async function connect(host: Host, name: string, report: (text: string) => void) {
  const server = await host.request('servers.connect', { name });
  const problem = problemOf(server);
  if (problem) {
    report(`Added ${name}, but it does not work yet.`);
    noteProblem(problem, name);
    return [`${name}: ${problem.cause} ${problem.fix}`];
  }
  const tools = (await host.request('servers.tools', { name })).map((tool) => tool.name.slice(name.length + 1));
  const listed = `${countOfTools(tools.length)}${tools.length > 0 ? ':' : '.'} ${tools.join(', ')}`;
  report(server.entry.disabled ? `Added ${name}, switched off.` : `Added ${name} with ${oneLine(listed, 300)}`);
  return [];
}
