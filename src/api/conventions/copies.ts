const COPY = /^(?:(?:effective|terraform)_(tags|labels|annotations)|(tags|labels|annotations)(?:_all|All))$/;

/** The map of which this attribute is a provider's computed copy, with its defaults merged in; else its own name. */
export function originalName(name: string): string {
  const [, prefixed, suffixed] = COPY.exec(name) ?? [];
  return prefixed ?? suffixed ?? name;
}
