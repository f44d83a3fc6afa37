import { UriTemplate } from '@modelcontextprotocol/client';
import { expect, test } from 'vitest';
import { templateFields } from './template-fields.ts';

test.each([
  ['note://{a}{?page}', { a: true, page: false }],
  ['repo://{+path*}/{id}{?ids,sort}{&order}', { path: true, id: true, ids: false, sort: false, order: false }],
  ['x://{id}{/one, two}{?id}', { id: true, one: true, two: true }],
])('%s requires %j', (uri, required) => {
  const fields = templateFields({ uri, variables: new UriTemplate(uri).variableNames });
  expect(fields.map(({ name, required }) => [name, required])).toEqual(Object.entries(required));
});
