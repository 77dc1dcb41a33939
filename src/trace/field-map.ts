// What the resources of one type teach about its fields. No name is needed: a field that follows an attribute from
// resource to resource is that attribute's.
import { isNumeric } from "../compare/quantity.js";
import type { Conversion } from "../model/trace.js";
import { isEmpty, isPrimitive, type Primitive } from "../model/value.js";
import type { Field } from "./fields.js";
import type { Hint } from "./signals.js";

/** An object's attributes by name, beside the fields of a response that showed it, by place. */
export interface Sample {
  values: Map<string, Primitive>;
  fields: Map<string, Field>;
}

/** The one factor by which these wire values become their attribute's, if different values bear it out. */
export function factorOf(pairs: readonly (readonly [own: unknown, wire: unknown])[]): number | undefined {
  const numbers = pairs.map((pair) => pair.map((value) => (isNumeric(String(value)) ? Number(value) : Number.NaN)));
  const factors = new Set(numbers.map(([own = 0, wire = 0]) => Number((own / wire).toPrecision(12))));
  const [factor = Number.NaN] = factors;
  const isBorneOut = factors.size === 1 && new Set(numbers.map(([own]) => own)).size > 1;
  return isBorneOut && Number.isFinite(factor) && factor > 0 && factor !== 1 ? factor : undefined;
}

/** How a field follows an attribute in these samples; nothing if it does not. APIs leave out a zero value. */
function conversionAt(place: string, name: string, samples: readonly Sample[]): Conversion | "as is" | undefined {
  const pairs = samples.map(({ values, fields }) => [values.get(name) ?? null, fields.get(place)?.json] as const);
  if (pairs.every(([own, wire]) => (wire === undefined ? isEmpty(own) : String(own) === String(wire)))) return "as is";
  if (pairs.every(([own, wire]) => typeof own === "boolean" && String(!own) === String(wire ?? false)))
    return { inverted: true };
  const factor = factorOf(pairs);
  return factor ? { factor } : undefined;
}

/** The only field that follows the attribute in all the samples that have it. */
export function learn(name: string, all: readonly Sample[]): Hint | undefined {
  const samples = all.filter(({ values }) => values.has(name));
  const values = new Set(samples.map((sample) => sample.values.get(name)));
  // Two objects agree on a flag by chance half of the time.
  if (values.size < 2 || ([...values].some((value) => typeof value === "boolean") && samples.length < 3))
    return undefined;
  const fields = new Map(samples.flatMap((sample) => [...sample.fields]));
  const hints = [...fields].flatMap(([place, field]): Hint[] => {
    const conversion = isPrimitive(field.json) ? conversionAt(place, name, samples) : undefined;
    return conversion
      ? [{ name: field.name, place, proven: true, conversion: conversion === "as is" ? undefined : conversion }]
      : [];
  });
  return hints.length === 1 ? hints[0] : undefined;
}
