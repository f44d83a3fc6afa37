import type { Prompt, Resource } from '../../electron/contract/library.ts';

/** A template's variables as the fields of a form. Those of its query string can be left out. */
export function templateFields({ uri, variables = [] }: Pick<Resource, 'uri' | 'variables'>): Prompt['arguments'] {
  const expressions = [...uri.matchAll(/\{([^?&{}][^{}]*)\}/g)];
  const required = new Set(expressions.flatMap(([, names = '']) => names.replace(/^[+#./]|[*\s]/g, '').split(',')));
  return [...new Set(variables)].map((name) => ({ name, description: '', required: required.has(name) }));
}
