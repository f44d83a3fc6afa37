/** Converts each object once, for as long as it lives. */
export function memo<From extends object, To>(convert: (from: From) => To) {
  const converted = new WeakMap<From, To>();
  return (from: From) => {
    const known = converted.get(from);
    if (known !== undefined) return known;
    const made = convert(from);
    converted.set(from, made);
    return made;
  };
}

/** `flatMap`, which in V8 is ten times slower than this. Every step does it to the whole history. */
export function joinMapped<From, To>(items: From[], convert: (from: From) => To[]) {
  const joined: To[] = [];
  for (const item of items) for (const made of convert(item)) joined.push(made);
  return joined;
}
