import type { ServerEntry } from './entries.ts';

const RUNS_ITS_OPERAND = /^(npx|bunx|pnpx|uvx|dnx|node|tsx|ts-node|python[\d.]*|py|java|ruby|php|(ba|z)?sh)$/;

/** Programs that run something only after one of these words. */
const RUN_WORDS = new Map([
  ['docker', ['run', 'exec']],
  ['podman', ['run', 'exec']],
  ['uv', ['run']],
  ['pipx', ['run']],
  ['poetry', ['run']],
  ['fastmcp', ['run']],
  ['deno', ['run']],
  ['go', ['run']],
  ['bun', ['run', 'x']],
  ['npm', ['exec']],
  ['pnpm', ['dlx']],
  ['yarn', ['dlx']],
]);

const TAKES_A_VALUE =
  /^(-[prw]|--(package|registry|from|spec|with(-\w+)?|python|(default-|extra-)?index(-url)?|env-file|directory|project|extra|group|import|require|loader|source))$/;

// Nearly all of Docker's options take a value, so the others are listed.
const DOCKER_SWITCH = /^(-[ditPq]+|--(rm|init|interactive|tty|detach|privileged|read-only|quiet|publish-all)|-.*=.*)$/s;

/** A command without its folder or Windows extension. */
export const programName = (command = '') => (command.split(/[\\/]/).at(-1) ?? '').replace(/\.(exe|cmd|bat)$/i, '');

export const isContainerRunner = (command?: string) => /^(docker|podman)$/.test(programName(command));

/** Where in `args` a runner such as `npx` or `docker` names the package, image or script. -1 for any other command. */
export function operandIndex({ command, args = [] }: ServerEntry) {
  const program = programName(command);
  const runWord = args.findIndex((arg) => RUN_WORDS.get(program)?.includes(arg));
  if (runWord < 0 && !RUNS_ITS_OPERAND.test(program)) return -1;
  const container = isContainerRunner(command);
  for (let index = runWord + 1; index < args.length; index++) {
    const arg = args[index] ?? '';
    if (!arg.startsWith('-')) return index;
    if (container ? !DOCKER_SWITCH.test(arg) : TAKES_A_VALUE.test(arg)) index++;
  }
  return -1;
}
