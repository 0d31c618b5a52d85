// Some programs of hard.ts in C, with the same bits. `n` counts the items, and `scalar` is the program's first.

#include "../compiled/addon.h"

// In this order, the compiler vectorizes it.
LOOP(product, double, double, double) {
  const size_t side = scalar;
  for (size_t y = 0; y < side; ++y, out += side) {
    for (size_t x = 0; x < side; ++x) out[x] = 0;
    for (size_t k = 0; k < side; ++k) {
      for (size_t x = 0; x < side; ++x) out[x] += a[y * side + k] * b[k * side + x];
    }
  }
}

LOOP(convolution, float, float, float) {
  enum { kPlane = 56, kSide = kPlane + 2 };
  const size_t channels = scalar;
  for (size_t filter = 0; filter < n / (kPlane * kPlane); ++filter) {
    for (size_t y = 0; y < kPlane; ++y) {
      for (size_t x = 0; x < kPlane; ++x) {
        double sum = 0;
        for (size_t channel = 0; channel < channels; ++channel) {
          const float* weights = b + (filter * channels + channel) * 9;
          for (size_t dy = 0; dy < 3; ++dy) {
            for (size_t dx = 0; dx < 3; ++dx)
              sum += (double)a[(channel * kSide + y + dy) * kSide + x + dx] * weights[3 * dy + dx];
          }
        }
        *out++ = sum;
      }
    }
  }
}

LOOP(stencil, float, float, void) {
  const ptrdiff_t side = scalar, plane = side * side;
  for (ptrdiff_t z = 0; z < side; ++z) {
    for (ptrdiff_t y = 0; y < side; ++y, out += side, a += side) {
      if (y == 0 || z == 0 || y == side - 1 || z == side - 1) {
        for (ptrdiff_t x = 0; x < side; ++x) out[x] = a[x];
        continue;
      }
      out[0] = a[0];
      for (ptrdiff_t x = 1; x < side - 1; ++x)
        out[x] = 0.4 * a[x] +
                 0.1 * ((double)a[x - 1] + a[x + 1] + a[x - side] + a[x + side] + a[x - plane] + a[x + plane]);
      out[side - 1] = a[side - 1];
    }
  }
}

LOOP(transposition, float, float, void) {
  const size_t side = scalar;
  for (size_t y = 0; y < side; ++y) {
    for (size_t x = 0; x < side; ++x) out[y * side + x] = a[x * side + y];
  }
}

EXPORT
