// Windows for a strided copy. Its views can reach far more bytes than they have, so it goes a box at a time, and
// only the spans of bytes that a box touches are copied.

import type { Addon } from '../../../binding';
import { mayOverlap } from './overlap';

/** A size, and then a stride in the output and one in the input. */
type Axis = [number, number, number];
type Side = 1 | 2;

/** A gap of up to so many bytes costs less to copy than to skip. */
const GAP_BYTES = 256;

/** One side of a box, as spans that are laid side by side. */
interface Spans {
  readonly bytes: number;
  /** The axes that step from span to span, the fastest first. */
  readonly outer: readonly Axis[];
  /** How far into its span the first item lies. */
  readonly lead: number;
}

function spansOf(axes: readonly Axis[], side: Side, itemBytes: number, gap = GAP_BYTES): Spans {
  const moving = axes
    .filter((axis) => axis[0] > 1 && axis[side] !== 0)
    .sort((a, b) => Math.abs(a[side]) - Math.abs(b[side]));
  const outer: Axis[] = [];
  let [bytes, lead, reach] = [itemBytes, 0, itemBytes];
  for (const axis of moving) {
    const [step, span] = [Math.abs(axis[side]), Math.abs(axis[side]) * (axis[0] - 1)];
    if (outer.length === 0 && step <= bytes + gap) {
      bytes += span;
      lead += axis[side] < 0 ? span : 0;
    } else {
      // The gaps of one span would be written back over the items of another.
      if (side === 1 && step < reach && gap > 0) return spansOf(axes, side, itemBytes, 0);
      outer.push(axis);
    }
    reach += span;
  }
  return { bytes, outer, lead };
}

const totalOf = ({ bytes, outer }: Spans): number => outer.reduce((total, [size]) => total * size, bytes);

function strideAmong({ bytes, outer }: Spans, axis: Axis, side: Side): number {
  return outer.includes(axis)
    ? totalOf({ bytes, lead: 0, outer: outer.slice(0, outer.indexOf(axis)) })
    : axis[0] > 1
      ? axis[side]
      : 0;
}

function viewsOf(array: Uint8Array, start: number, { bytes, outer, lead }: Spans, side: Side): Uint8Array[] {
  let starts = [start - lead];
  for (const axis of outer)
    starts = Array.from(
      { length: axis[0] * starts.length },
      (_, i) => starts[i % starts.length] + Math.floor(i / starts.length) * axis[side],
    );
  return starts.map((at) => array.subarray(at, at + bytes));
}

function joined(spans: readonly Uint8Array[]): Uint8Array {
  if (spans.length === 1) return spans[0];
  const whole = new Uint8Array(spans.length * spans[0].length);
  for (let i = 0; i < spans.length; i++) whole.set(spans[i], i * spans[i].length);
  return whole;
}

export function inBoxes(copyStrided: Addon['copyStrided'], windowBytes: () => number): Addon['copyStrided'] {
  return (_, itemBytes, rank, outView, outStart, xView, xStart, numbers) => {
    const [out, given] = [outView, xView] as Uint8Array[];
    const x = mayOverlap(out, given) ? given.slice() : given;

    function copyBox(axes: Axis[], to: number, from: number): number {
      const [written, read] = [spansOf(axes, 1, itemBytes), spansOf(axes, 2, itemBytes)];
      const longest = axes.reduce((best, axis) => (axis[0] > best[0] ? axis : best));
      if (longest[0] > 1 && totalOf(written) + totalOf(read) > windowBytes()) {
        const half = Math.floor(longest[0] / 2);
        const sized = (size: number): Axis[] =>
          axes.map((axis) => (axis === longest ? [size, axis[1], axis[2]] : axis));
        return (
          copyBox(sized(half), to, from) +
          copyBox(sized(longest[0] - half), to + half * longest[1], from + half * longest[2])
        );
      }
      const targets = viewsOf(out, to, written, 1);
      const [target, source] = [joined(targets), joined(viewsOf(x, from, read, 2))];
      const packed = axes.flatMap((axis) => [axis[0], strideAmong(written, axis, 1), strideAmong(read, axis, 2)]);
      const refusal = copyStrided(
        axes[0][0],
        itemBytes,
        rank,
        target,
        written.lead,
        source,
        read.lead,
        new Float64Array(packed),
      );
      if (targets.length > 1)
        for (const [i, span] of targets.entries()) span.set(target.subarray(i * span.length, (i + 1) * span.length));
      return refusal;
    }
    return copyBox(
      Array.from({ length: rank }, (_, i) => [...numbers.subarray(3 * i, 3 * i + 3)] as Axis),
      outStart,
      xStart,
    );
  };
}
