const COPY = /^(?:(?:effective|terraform)_(tags|labels|annotations)|(tags|labels|annotations)(?:_all|All))$/;

/**
 * The name of the map that an attribute is a computed copy of: `tags` for `tags_all`. Any other name is returned as it
 * is.
 */
export function originalName(name: string): string {
  const [, prefixed, suffixed] = COPY.exec(name) ?? [];
  return prefixed ?? suffixed ?? name;
}
