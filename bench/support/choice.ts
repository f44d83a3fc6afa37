/** The benchmarks named on the command line, or all of them. */
export function chosen(names, known) {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no benchmark "${unknown}". These exist: ${known.join(', ')}.`);
  return names.length > 0 ? names : known;
}
