import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { lexMore, lexToEnd, lexWhole, NOTHING_LEXED } from './lex.ts';

const PIECES = [
  '\n',
  '\n\n',
  '\n\n',
  '\r\n',
  'word ',
  '**bold**',
  '# Title',
  '- item',
  '1. one',
  '  - nested',
  '    indented',
  '> quote',
  '```js',
  '```',
  '| a | b |\n|---|---|',
  '| 1 | 2 |',
  '---',
  '===',
  '`code`',
  '[a](https://a.test)',
  '<div>',
  '$x_1$',
  '$$',
  '日本語',
];

test('lexing a text as it arrives gives the blocks of the whole', () => {
  const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: 'max' }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 12 }), (text, step) => {
      let lexed = NOTHING_LEXED;
      for (let end = step; end < text.length + step; end += step) lexed = lexMore(lexed, text.slice(0, end));
      expect([...lexed.closed, ...lexed.open]).toEqual(lexWhole(text).open);
    }),
    { numRuns: 1000 },
  );
});

test('finished blocks are kept, not lexed again', () => {
  const first = lexMore(NOTHING_LEXED, 'One\n\nTwo\n\nThree');
  const second = lexMore(first, 'One\n\nTwo\n\nThree\n\nFour');
  expect(second.closedText).toBe('One\n\nTwo\n\n');
  expect(second.closed[0]).toBe(first.closed[0]);
});

test('at the end, finished blocks are kept unless a late definition makes links of them', () => {
  const streamed = lexMore(NOTHING_LEXED, 'See [a].\n\nTwo\n\nThree');
  expect(lexToEnd(streamed, 'See [a].\n\nTwo\n\nThree.').closed[0]).toBe(streamed.closed[0]);
  const [first] = lexToEnd(streamed, 'See [a].\n\nTwo\n\nThree\n\n[a]: https://a.test').open;
  expect(first.tokens[1]).toMatchObject({ type: 'link', href: 'https://a.test' });
});

test.each([
  ['So $a_1 * b_2$ and \\(c\\).', ['a_1 * b_2', 'c']],
  ['$$\na\n- b\n$$', ['\na\n- b\n']],
  ['Then:\n\\[x \\\\[2pt] y\\]', ['x \\\\[2pt] y']],
  ['From $5 to $10, or $5-$10', []],
  ['Use `$a$`, $HOME/$USER and \\$x\\$', []],
])('the formulas of %j are %j', (text, formulas) => {
  const tokens = lexWhole(text).open.flatMap((token) => token.tokens ?? token);
  expect(tokens.filter(({ type }) => type === 'maths').map((token) => token.text)).toEqual(formulas);
});
