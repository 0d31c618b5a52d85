// Formulas of two numbers that use the whole language between them.

export const FORMULAS = [
  'function named(a, b) { "use strict"; var c; if (a > b) { c = a; } else c = b; return c; }',
  '(a, b) => { let s = a; s += b; s *= 2; s %= 7; s **= 2; s >>>= 1; s ||= 3; s &&= s - 1; s++; return --s + s--; }',
  '(a, b) => { if (a < 0) return -1; else if (a < 1) { if (b > 0) return 2; b = 5; } const c = a + b; return c > 9 ? 9 : c; }',
  '(a, b) => { let t = 1; { let t = 2; a += t; } if (a > 3) { const t = 4; b = t; } return a + b + t; }',
  '(a, b) => { [a, b] = [b, a]; const [low, high] = a < b ? [a, b] : [b, a]; return high - 2 * low; }',
  '(a, b) => { const { abs, PI } = Math, M = Math; return abs(a) * PI + M.max(a, b, 1) + Math.min() * 0 === 0 ? 1 : (0, Math.sqrt)(b); }',
  '(a, b) => (a > 0 && (b = 1), a > 2 || (b += 2), b)',
  '(a, b) => { let Number = 2; if (a) if (b) Number = 3; return Number ** 2 + a ** 2 + 2 ** 8 + Infinity / Infinity !== 0; }',
  '(a, b) => (a > b) + (a === a) * 2 + ((a > 0 && b) === false) * 4 + ((b > 0) == 1) * 8',
  '(a, b) => { let y; if (a > 0) { let z; z = a * 2; y = z * z; } else { let z = undefined; z = -b; y = z + z; } return y; }',
  '(a, b) => { const half = (v, by = 2) => v / by; function both(v) { return { low: half(v), high: half(v, 0.5) }; } return both(a).low + both(b).high; }',
  '(a, b) => { let total = 0; const add = (v) => { total += v; }; add(a); if (b > 0) add(b); return ((v) => v * v)(total); }',
  '(a, b) => { const twice = (f) => (v) => f(f(v)); return twice(twice((v) => v * 0.5 + b))(a) + (a > b ? Math.abs : Math.floor)(b); }',
  '(a, b) => { let n = 0; for (let v = Math.abs(a); v > 1 && n < 40; v /= 7) n++; do n += 2; while (n < (b & 15)); return n; }',
  '(a, b) => { rows: for (let i = 0; i < (a & 7); i++) for (let j = 0; j < 30; j++) { if (j > i) continue rows; if (i * j > (b & 31)) return i + j / 32; } return -1; }',
  '(a, b) => { switch (a & 7) { case 0: b++; case 1: b *= 2; break; default: b = -b; case 5: return b + 0.5; case 6: } return b; }',
  '(a, b) => { const total = [0, 0, 0], same = total; for (let c = 0; c < 30; c++) same[c % 3] += c * a; (b > 0 ? total : [1])[0]++; return total[0] - total[2] + (total[3] ?? b); }',
  '(a, b) => { let best; for (let i = 0; i < (a & 3); i++) if (best === undefined || i * b < best) best = i * b; return b > 0 ? (best ?? 7) : best; }',
  '(a, b) => { let z = { re: 0, im: 0 }; for (let i = 0; i < (b & 7); i++) z = { re: z.re * z.im + a, im: z.re - i }; return z.re + z.im; }',
];
