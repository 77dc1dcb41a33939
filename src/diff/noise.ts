import type { Primitive } from "../model/value.js";
import { forEachArgument, type RecordedCall } from "./call.js";
import { areClockReadings, areSameZipContent, startsWithSendTime, TIME_IN_TEXT } from "./clock.js";
import { type Both, onBoth, otherSide, type Reason, RUN_SIDES, type RunSide } from "./difference.js";
import { isSupplied, type ValueOrigin } from "./provenance.js";
import type { Recording } from "./recording.js";
import {
  haveSameSkeleton,
  idPiecesOf,
  isCounterName,
  isDecimal,
  isIdName,
  isIpAddress,
  isRandomMix,
  isTokenName,
  skeletonOf,
  withPieces,
} from "./shapes.js";
import { sharedEnds } from "./shared-ends.js";

/** Used in place of a field name when the value is a path segment. */
export const IN_PATH = "path id";
/** An id shorter than this may well be reused, for two objects or in both runs. */
const SHORTEST_UNIQUE = 8;

/** Removes the leading and trailing words that two pieces have in common. */
function differingWords({ before, after }: Both<string>): Both<string> {
  const [ones, others] = [before.split(/([-_])/), after.split(/([-_])/)];
  const { head, tail } = sharedEnds(ones, others);
  const middle = (words: string[]): string => words.slice(head, words.length - tail).join("");
  return { before: middle(ones), after: middle(others) };
}

/** Decides whether two values of the same field differ only because they come from different runs. */
export class NoiseJudge {
  private readonly contents = new WeakMap<RecordedCall, string>();

  constructor(
    private readonly runs: Both<Recording>,
    private readonly isSecret: (value: string) => boolean,
  ) {}

  reasonFor(name: string, values: Both<Primitive>, calls: Both<RecordedCall>): Reason | undefined {
    if (RUN_SIDES.some((side) => values[side] === null || values[side] === "" || typeof values[side] === "boolean"))
      return undefined;
    const texts = onBoth((side) => String(values[side]));
    if (texts.before === texts.after) return undefined;
    if (isTokenName(name)) return "token";
    if (RUN_SIDES.some((side) => this.runs[side].renewed.has(`${calls[side].verb}\n${name}`))) return "retried";
    if (areSameZipContent(texts)) return "time";
    if (this.areDifferentObjects(texts)) return undefined;
    if (this.areSupplied(name, texts)) return this.reasonForSupplied(name, texts);
    // A password looks as random as an id, but a changed password is a real difference.
    if (name !== IN_PATH && RUN_SIDES.some((side) => this.isSecret(texts[side]))) return undefined;
    const reason = this.reasonByParts(name, texts, calls);
    return reason === "unexplained" && this.areSameResourceIds(texts) ? "generated" : reason;
  }

  reasonForHeader(name: string, values: Both<string>, calls: Both<RecordedCall>): Reason | undefined {
    const isCondition = name.startsWith("if-") && RUN_SIDES.every((side) => values[side] !== "*");
    return isCondition || this.isNewOnEachRequest(name) ? "token" : this.reasonFor(name, values, calls);
  }

  isNewOnEachRequest(header: string): boolean {
    return RUN_SIDES.some((side) => this.runs[side].headers.isNonce(header));
  }

  hasGarbledHeader(calls: Both<RecordedCall>): boolean {
    return RUN_SIDES.some((side) =>
      Object.keys(calls[side].settings ?? {}).some((name) => this.runs[side].headers.isGarbled(name)),
    );
  }

  /**
   * Replaces the parts of a value that may be specific to this run with `*`. `broadly` also masks ids that both runs
   * have.
   */
  masked(side: RunSide, text: string, broadly: boolean): string {
    return withPieces(text.replace(TIME_IN_TEXT, "*"), (piece) => {
      if (isDecimal(piece)) return piece === text ? "*" : skeletonOf(piece);
      if (!broadly && this.originOf(otherSide(side), piece)) return piece;
      const skeleton = skeletonOf(piece);
      if (skeleton !== piece) return "*";
      const origin = this.originOf(side, piece);
      const isId =
        origin && isSupplied(origin)
          ? (origin.role ?? origin.creator)
          : origin?.role === "own" && !/^[a-z_-]+$/.test(piece);
      return isId || (piece.length >= SHORTEST_UNIQUE && isRandomMix(piece)) ? "*" : piece;
    });
  }

  /** The masked content of the write that created an id. It identifies the object among its siblings in either run. */
  creatorContentOf(side: RunSide, value: string): string | undefined {
    const origin = this.originOf(side, value);
    if (value.length < SHORTEST_UNIQUE || !origin || !isSupplied(origin) || !origin.creator) return undefined;
    const { creator } = origin;
    let content = this.contents.get(creator);
    if (content === undefined) {
      const sent = creator.path.split("/").map((segment) => this.masked(side, segment, true));
      forEachArgument(creator, (leaf, name) => {
        const text = String(leaf);
        if (!isTokenName(name)) sent.push(isDecimal(text) && !isIdName(name) ? text : this.masked(side, text, true));
      });
      content = sent.sort().join("\n");
      this.contents.set(creator, content);
    }
    return content;
  }

  private originOf(side: RunSide, value: string): ValueOrigin | undefined {
    return this.runs[side].provenance.of(value);
  }

  /**
   * Whether two ids belong to different objects: both runs know both ids, or different resources created them with
   * different requests.
   */
  private areDifferentObjects(texts: Both<string>): boolean {
    if (RUN_SIDES.some((side) => texts[side].length < SHORTEST_UNIQUE)) return false;
    const creators = onBoth((side) => this.creatorContentOf(side, texts[side]));
    if (creators.before === undefined || creators.after === undefined)
      return RUN_SIDES.every((side) => this.originOf(otherSide(side), texts[side]));
    const { before, after } = onBoth((side) => this.originOf(side, texts[side])?.creator?.address);
    return before !== undefined && after !== undefined && before !== after && creators.before !== creators.after;
  }

  /**
   * Whether the API generated both values. Appearing in a response first is not enough, because a setting that is read
   * and then written back is not noise.
   */
  private areSupplied(name: string, texts: Both<string>): boolean {
    return RUN_SIDES.every((side) => {
      const [text, origin] = [texts[side], this.originOf(side, texts[side])];
      if (!origin || !isSupplied(origin)) return false;
      if (isDecimal(text) && text.length < SHORTEST_UNIQUE) return isIdName(name) || isCounterName(name);
      if (origin.role === "counter") return !text.includes(".");
      return origin.role !== undefined || origin.creator !== undefined || isIpAddress(text) || isRandomMix(text);
    });
  }

  /**
   * An id that a run looked up may be a different object's in the other run, as when a data source finds a newer image.
   */
  private reasonForSupplied(name: string, texts: Both<string>): Reason {
    const wasFound = RUN_SIDES.some((side) => {
      const origin = this.originOf(side, texts[side]);
      if (!origin || origin.role === "counter" || isCounterName(name)) return false;
      return (origin.isLookedUp || !isIpAddress(texts[side])) && this.runs[side].provenance.wasFound(origin);
    });
    return wasFound && !this.areSameResourceIds(texts) ? "unexplained" : "supplied";
  }

  private areSameResourceIds(texts: Both<string>): boolean {
    const { before, after } = onBoth((side) => this.runs[side].provenance.holderOf(texts[side]));
    return before !== undefined && before === after;
  }

  /** Compares a link, an ARN or a description piece by piece. The text around the ids and times must be the same. */
  private reasonByParts(name: string, texts: Both<string>, calls: Both<RecordedCall>): Reason | undefined {
    const times = onBoth((side) => texts[side].match(TIME_IN_TEXT) ?? []);
    const sentAt = onBoth((side) => calls[side].time);
    const areReadings =
      times.before.length === times.after.length &&
      times.before.every((before, index) => {
        const after = times.after[index] ?? "";
        return before === after || areClockReadings(name, { before, after }, sentAt);
      });
    const rests = areReadings ? onBoth((side) => texts[side].replace(TIME_IN_TEXT, "*")) : texts;
    if (rests.before === rests.after) return "time";
    if (withPieces(rests.before, () => "_") !== withPieces(rests.after, () => "_")) return undefined;
    const pieces = onBoth((side) => idPiecesOf(rests[side]));
    let reason: Reason | undefined;
    for (const [index, before] of pieces.before.entries()) {
      const after = pieces.after[index] ?? "";
      if (before === after) continue;
      // A piece between slashes is treated like a path segment.
      const isInLink = !isIpAddress(rests.before) && rests.before.includes(`/${before}`) && !/\s/.test(rests.before);
      const own = this.reasonForPiece(name, { before, after }, isInLink, sentAt);
      if (!own) return undefined;
      if (reason !== "unexplained") reason = own;
    }
    return reason;
  }

  private reasonForPiece(
    name: string,
    pieces: Both<string>,
    isInLink: boolean,
    sentAt: Both<number | undefined>,
  ): Reason | undefined {
    if (this.areDifferentObjects(pieces)) return undefined;
    if (this.areSupplied(isInLink ? IN_PATH : name, pieces)) return this.reasonForSupplied(name, pieces);
    const words = differingWords(pieces);
    if (RUN_SIDES.every((side) => words[side].length > 3) && this.areSupplied(name, words))
      return this.reasonForSupplied(name, words);
    if (!this.lookLikeIds(name, pieces, isInLink)) return undefined;
    const areStamped = RUN_SIDES.every(
      (side) => !/[-_]/.test(words[side]) && startsWithSendTime(words[side], sentAt[side]),
    );
    return areStamped || this.areSameResourceIds(pieces) ? "generated" : "unexplained";
  }

  private lookLikeIds(name: string, pieces: Both<string>, isInLink: boolean): boolean {
    if (haveSameSkeleton(pieces.before, pieces.after)) return true;
    if (!isIdName(name) && !isInLink) return false;
    // An id that came from the state was not created in this log, but responses still return it in an id field.
    const areOwnIds = RUN_SIDES.every((side) => this.originOf(side, pieces[side])?.role === "own");
    if (isDecimal(pieces.before) && isDecimal(pieces.after)) return areOwnIds || name === IN_PATH;
    const words = differingWords(pieces);
    if (words.before.length !== words.after.length || words.before.length < 5) return false;
    const areOpaque = RUN_SIDES.every((side) => /\d|^[A-Z]+$/.test(words[side]));
    return (areOwnIds && areOpaque) || isRandomMix(words.before) || isRandomMix(words.after);
  }
}
