import { useState } from 'react';

/** Unlike `useId`, it differs between pages. `randomUUID` is missing from a page served over plain HTTP. */
export const useRandomId = () => useState(() => crypto.getRandomValues(new Uint32Array(4)).join('-'))[0];
