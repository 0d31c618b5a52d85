import { extentOf, sizeOf, type View } from './view';

/** Whether two positions of a view, which is not empty, are one item. */
export function overlapsItself(view: View): boolean {
  const axes = view.shape
    .map((size, axis) => ({ size, step: Math.abs(view.strides[axis]) }))
    .filter(({ size }) => size > 1)
    .sort((a, b) => a.step - b.step);
  // Nearly always, each axis steps over all that the finer ones reach. The tangle ends at the last that does not.
  let [reach, tangled] = [0, 0];
  for (const [i, { size, step }] of axes.entries()) {
    if (step <= reach) tangled = i + 1;
    reach += step * (size - 1);
  }
  if (tangled === 0) return false;

  const tangle = axes.slice(0, tangled);
  const [shape, strides] = [tangle.map(({ size }) => size), tangle.map(({ step }) => step)];
  const [, last] = extentOf({ ...view, shape, strides, offset: 0 });
  if (sizeOf(shape) > last + 1) return true;
  const items = new Float64Array(sizeOf(shape));
  let count = 1;
  for (const { size, step } of tangle) {
    for (let i = count; i < count * size; i++) items[i] = items[i - count] + step;
    count *= size;
  }
  return items.sort().some((item, i) => i > 0 && item === items[i - 1]);
}
