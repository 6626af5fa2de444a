/**
 * Work done once per schema, kept on the schema object itself so that it is collected along with it.
 * A frozen `host` works too, but pays every time.
 */
export function cachedOn<T>(host: object, key: symbol, make: () => T): T {
  const known = (host as Record<symbol, T | undefined>)[key];
  if (known !== undefined) return known;
  const value = make();
  Reflect.defineProperty(host, key, { value });
  return value;
}
