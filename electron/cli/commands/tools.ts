import { type DefineCommand, examples } from '../command.ts';
import { note, oneLine, print, printJson, table } from '../output.ts';
import { discoverTools } from '../server-report.ts';

export const command: DefineCommand = (program, terminal) =>
  program
    .command('tools')
    .description('list all tools, or the ten that match a query best')
    .argument('[query...]')
    .option('--json', 'print JSON, with each schema')
    .addHelpText('after', examples('tooldeck tools', 'tooldeck tools read a file --json'))
    .action(async (words: string[], { json }: { json?: boolean }) => {
      const found = await discoverTools(await terminal.host(), { query: words.join(' ') });
      if (json)
        return printJson(found.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })));
      if (found.length === 0) return note('No tool matches.');
      print(table(found.map(({ name, description }) => [name, oneLine(description, 90)])).join('\n'));
    });
