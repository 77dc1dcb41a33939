import { LIMITS } from "../../model/limits.js";
import { numberFrom, UNKNOWN, type Value } from "../../model/value.js";
import { ParseError, type Scanner } from "./scanner.js";

const CONSTRUCTOR = /cty\.\w+/y;
const CTY_METHOD = /\.[A-Z]\w*(?=\()/y;
const CTY_NUMBER = /[-+\w.]+/y;
const SPACES = / */y;

/** Skips a parenthesised argument list: a type, a mark or a refinement, none of which changes the value. */
function skipArguments(scanner: Scanner): void {
  scanner.expect("(");
  for (let depth = 1; depth > 0; ) {
    const char = scanner.text[scanner.at];
    if (char === undefined) throw new ParseError("unclosed arguments");
    if (char === '"') scanner.string();
    else {
      if (char === "(") depth++;
      else if (char === ")") depth--;
      scanner.at++;
    }
  }
}

/** Parses a number. Go prints integers from a million up with an exponent, but keeps every significant digit. */
function readNumber(text: string): number | bigint {
  const [, whole, fraction = "", exponent] = /^(-?\d+)(?:\.(\d+))?e\+(\d{1,2})$/.exec(text) ?? [];
  const zeros = Number(exponent) - fraction.length;
  const number = numberFrom(zeros >= 0 ? `${whole}${fraction}${"0".repeat(zeros)}` : text);
  if (Number.isNaN(number)) throw new ParseError(`${text} is not a number`);
  return number;
}

function readCtyMembers(scanner: Scanner, opening: string, readMember: () => void): void {
  scanner.expect(opening);
  while (!scanner.accept("})")) {
    readMember();
    scanner.accept(",");
    scanner.match(SPACES);
  }
}

function readConstructed(scanner: Scanner, depth: number): Value {
  const name = scanner.match(CONSTRUCTOR)?.slice(4);
  switch (name) {
    case "True":
    case "False":
      return name === "True";
    case "NilVal":
      return null;
    case "DynamicVal":
      return UNKNOWN;
    case "EmptyTupleVal":
      return { kind: "list", items: [] };
    case "EmptyObjectVal":
      return { kind: "object", entries: new Map() };
    case "NullVal":
    case "UnknownVal":
      skipArguments(scanner);
      return name === "NullVal" ? null : UNKNOWN;
    case "ListValEmpty":
    case "SetValEmpty":
      skipArguments(scanner);
      return { kind: "list", items: [] };
    case "MapValEmpty":
      skipArguments(scanner);
      return { kind: "object", entries: new Map(), map: true };
    case "StringVal":
    case "NumberIntVal":
    case "NumberFloatVal":
    case "MustParseNumberVal": {
      scanner.expect("(");
      const text = name.startsWith("Number") ? (scanner.match(CTY_NUMBER) ?? "?") : scanner.string();
      scanner.expect(")");
      return name === "StringVal" ? text : readNumber(text);
    }
    case "ListVal":
    case "SetVal":
    case "TupleVal": {
      const items: Value[] = [];
      readCtyMembers(scanner, "([]cty.Value{", () => items.push(readCty(scanner, depth + 1)));
      return { kind: "list", items };
    }
    case "MapVal":
    case "ObjectVal": {
      const entries = new Map<string, Value>();
      readCtyMembers(scanner, "(map[string]cty.Value{", () => {
        const key = scanner.string();
        scanner.expect(":");
        entries.set(key, readCty(scanner, depth + 1));
      });
      return name === "MapVal" ? { kind: "object", entries, map: true } : { kind: "object", entries };
    }
    default:
      throw new ParseError(`expected a cty value at ${scanner.at}`);
  }
}

/**
 * Parses a value in go-cty's GoString format. Throws a ParseError on other text, and a RangeError past the nesting
 * limit.
 */
export function readCty(scanner: Scanner, depth = 0): Value {
  if (depth > LIMITS.nesting) throw new RangeError("a value nests too deeply");
  const value = readConstructed(scanner, depth);
  let marked = false;
  for (let method = scanner.match(CTY_METHOD); method; method = scanner.match(CTY_METHOD)) {
    skipArguments(scanner);
    marked ||= method === ".Mark" || method === ".WithMarks";
  }
  return marked ? { kind: "sensitive", value } : value;
}
