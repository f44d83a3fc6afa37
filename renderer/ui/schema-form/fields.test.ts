import { expect, test } from 'vitest';
import { fieldsOf, readFields } from './fields.ts';

const read = (schema, typed) => {
  const fields = fieldsOf({ properties: { one: schema }, $defs: { size: { enum: ['s', 'l'] } } });
  const { values, errors } = readFields(fields, new Map([['one', typed]]));
  return [fields[0].kind, errors.get('one') ?? values.one];
};

test.each([
  [{ type: 'integer' }, '42', ['integer', 42]],
  [{ type: 'integer' }, '4.2', ['integer', 'Enter a whole number.']],
  [{ type: 'integer' }, '12345678901234567891', ['integer', 'This number is too long to send exactly.']],
  [{ type: ['string', 'null'] }, '', ['text', undefined]],
  [{ type: 'boolean' }, '1', ['choice', false]],
  [{ anyOf: [{ $ref: '#/$defs/size' }, { type: 'null' }] }, '1', ['choice', 'l']],
  [{ type: 'string', oneOf: [{ const: 'only', title: 'Only' }] }, '0', ['choice', 'only']],
  [{ type: 'array', items: { anyOf: [{ const: 'only', title: 'Only' }] } }, ['0'], ['choices', ['only']]],
  [{ $ref: '#/properties/one' }, '{"a":1}', ['json', { a: 1 }]],
])('%j reads %j', (schema, typed, expected) => {
  expect(read(schema, typed)).toEqual(expected);
});
