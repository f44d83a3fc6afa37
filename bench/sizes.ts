// npm run bench:sizes [-- NAME...]: times each feature at its usual size and at ten times that.
// A file in sizes/ exports `measure(scale)`, which gives the milliseconds of each of its figures.
import { readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { chosen } from './support/choice.ts';
import { printGrowth, printHeading } from './support/report.ts';

const areas = readdirSync(join(import.meta.dirname, 'sizes')).map((file) => parse(file).name);
const names = chosen(process.argv.slice(2), areas);

printHeading('Figure', 'Usual size', 'Ten times', 'Growth');
for (const name of names) {
  const { measure } = await import(`./sizes/${name}.ts`);
  const usual = await measure(1);
  const large = await measure(10);
  for (const figure of Object.keys(usual)) printGrowth(figure, usual[figure], large[figure]);
}
