// The programs of programs.ts as a C programmer would write them. An image's border has a loop of its own, so that the
// compiler sees no clamps in the rest.

#include <stdlib.h>

#include "../compiled/addon.h"

#define BYTE(v) MIN(MAX(v, 0), 255)

LOOP(addSaturated, uint8_t, uint8_t, uint8_t) { EACH out[i] = MIN(a[i] + b[i], 255); }

LOOP(brighten, uint8_t, uint8_t, void) {
  const int16_t by = scalar;
  EACH out[i] = BYTE((int16_t)(a[i] + by));
}

LOOP(threshold, uint8_t, uint8_t, void) {
  const uint8_t limit = scalar;
  EACH out[i] = a[i] > limit ? 255 : 0;
}

LOOP(blend, uint8_t, uint8_t, uint8_t) {
  const uint8_t alpha = scalar;
  EACH out[i] = (uint16_t)(a[i] * alpha + b[i] * (255 - alpha) + 127) / 255;
}

LOOP(over, uint8_t, uint8_t, uint8_t) {
  EACH {
    const uint8_t alpha = a[4 * i + 3];
    for (int k = 0; k < 3; ++k) out[4 * i + k] = (uint16_t)(a[4 * i + k] * alpha + b[4 * i + k] * (255 - alpha)) / 255;
    out[4 * i + 3] = 255;
  }
}

LOOP(gray, uint8_t, uint8_t, void) { EACH out[i] = (77 * a[3 * i] + 150 * a[3 * i + 1] + 29 * a[3 * i + 2] + 128) >> 8; }

LOOP(mixSamples, int16_t, int16_t, int16_t) {
  EACH {
    const int sum = a[i] + b[i];
    out[i] = sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
  }
}

LOOP(volume, int16_t, int16_t, void) {
  const int16_t gain = scalar;
  EACH out[i] = a[i] * gain >> 15;
}

LOOP(upperCase, uint8_t, uint8_t, void) { EACH out[i] = a[i] >= 97 && a[i] <= 122 ? a[i] - 32 : a[i]; }

LOOP(posterize, uint8_t, uint8_t, void) {
  const uint8_t step = scalar;
  EACH out[i] = a[i] - a[i] % step;
}

LOOP(sumOfDifferences, double, uint8_t, uint8_t) {
  uint32_t sum = 0;
  EACH sum += abs(a[i] - b[i]);
  *out = sum;
}

LOOP(hex, uint8_t, uint8_t, uint8_t) {
  EACH {
    out[2 * i] = b[a[i] >> 4];
    out[2 * i + 1] = b[a[i] & 15];
  }
}

LOOP(base64, uint8_t, uint8_t, uint8_t) {
  EACH {
    const uint32_t bits = a[3 * i] << 16 | a[3 * i + 1] << 8 | a[3 * i + 2];
    for (int k = 0; k < 4; ++k) out[4 * i + k] = b[bits >> (18 - 6 * k) & 63];
  }
}

LOOP(maskWithFourBytes, uint8_t, uint8_t, uint8_t) { EACH out[i] = a[i] ^ b[i & 3]; }
LOOP(maskWithThreeBytes, uint8_t, uint8_t, uint8_t) { EACH out[i] = a[i] ^ b[i % 3]; }
LOOP(toneCurve, uint8_t, uint8_t, uint8_t) { EACH out[i] = b[a[i]]; }

#define ROWS(value)                                       \
  const size_t length = scalar;                           \
  for (size_t row = 0; row < n / length; ++row) {         \
    int32_t sum = 0;                                      \
    for (size_t j = 0; j < length; ++j) sum += (value);   \
    out[row] = sum;                                       \
  }
#define ENTRY a[row * length + j]

LOOP(dotBySum, double, int8_t, int8_t) { ROWS(ENTRY * b[j]); }
LOOP(dotByLoop, double, int8_t, int8_t) { ROWS(ENTRY * b[j]); }
LOOP(distanceBySum, double, uint8_t, uint8_t) { ROWS((ENTRY - b[j]) * (ENTRY - b[j])); }
LOOP(hammingOfWords, double, uint32_t, uint32_t) { ROWS(__builtin_popcount(ENTRY ^ b[j])); }
LOOP(hammingOfBytes, double, uint8_t, uint8_t) { ROWS(((const uint8_t*)c)[ENTRY ^ b[j]]); }

// `pixel` gets the rows within `reach` of its own, which are clamped already.
#define STENCIL(reach, pixel)                                                               \
  const ptrdiff_t width = scalar, height = n / width;                                       \
  for (ptrdiff_t y = 0; y < height; ++y, out += width) {                                    \
    const uint8_t* rows[2 * reach + 1];                                                     \
    for (int j = 0; j <= 2 * reach; ++j) rows[j] = a + MIN(MAX(y + j - reach, 0), height - 1) * width; \
    for (ptrdiff_t x = reach; x < width - reach; ++x) out[x] = pixel(rows, x, 0);           \
    for (ptrdiff_t x = 0; x < reach; ++x) {                                                 \
      out[x] = pixel(rows, x, width);                                                       \
      out[width - 1 - x] = pixel(rows, width - 1 - x, width);                               \
    }                                                                                       \
  }
// A width of 0 stands for no border.
#define PIXEL(name) __attribute__((always_inline)) static inline uint8_t name(const uint8_t** rows, ptrdiff_t x, ptrdiff_t width)
#define AT(j, dx) rows[j][width ? MIN(MAX(x + (dx), 0), width - 1) : x + (dx)]

static inline uint8_t lesser(uint8_t p, uint8_t q) { return MIN(p, q); }
static inline uint8_t greater(uint8_t p, uint8_t q) { return MAX(p, q); }
static inline uint8_t least(uint8_t p, uint8_t q, uint8_t r) { return lesser(lesser(p, q), r); }
static inline uint8_t most(uint8_t p, uint8_t q, uint8_t r) { return greater(greater(p, q), r); }
static inline uint8_t middle(uint8_t p, uint8_t q, uint8_t r) { return greater(lesser(p, q), lesser(greater(p, q), r)); }
#define OF_ROW(f, j) f(AT(j, -1), AT(j, 0), AT(j, 1))
#define OF_ROWS(f, g) f(OF_ROW(g, 0), OF_ROW(g, 1), OF_ROW(g, 2))
#define BLURRED(j) (AT(j, -2) + 4 * AT(j, -1) + 6 * AT(j, 0) + 4 * AT(j, 1) + AT(j, 2))

PIXEL(eroded) { return OF_ROWS(least, least); }
PIXEL(median_of) { return middle(OF_ROWS(most, least), OF_ROWS(middle, middle), OF_ROWS(least, most)); }
PIXEL(blurred) { return (BLURRED(0) + 4 * BLURRED(1) + 6 * BLURRED(2) + 4 * BLURRED(3) + BLURRED(4) + 128) >> 8; }

LOOP(erode, uint8_t, uint8_t, void) { STENCIL(1, eroded); }
LOOP(median, uint8_t, uint8_t, void) { STENCIL(1, median_of); }
LOOP(gaussian, uint8_t, uint8_t, void) { STENCIL(2, blurred); }

LOOP(halve, uint8_t, uint8_t, void) {
  const size_t width = scalar;
  for (size_t y = 0; y < n / width; y += 2, a += 2 * width, out += width / 2) {
    for (size_t x = 0; x < width / 2; ++x) out[x] = (a[2 * x] + a[2 * x + 1] + a[2 * x + width] + a[2 * x + width + 1] + 2) >> 2;
  }
}

LOOP(yuv420, uint8_t, uint8_t, void) {
  const size_t width = scalar;
  for (size_t y = 0; y < n / width; ++y) {
    const uint8_t *lumas = a + y * width, *us = a + n + y / 2 * (width / 2), *vs = us + n / 4;
    uint8_t* to = out + 4 * y * width;
    for (size_t pair = 0; pair < width / 2; ++pair) {
      const int u = us[pair] - 128, v = vs[pair] - 128;
      for (size_t x = 2 * pair; x < 2 * pair + 2; ++x) {
        const int luma = 298 * MAX(lumas[x] - 16, 0) + 128;
        to[4 * x] = BYTE((luma + 409 * v) >> 8);
        to[4 * x + 1] = BYTE((luma - 100 * u - 208 * v) >> 8);
        to[4 * x + 2] = BYTE((luma + 516 * u) >> 8);
        to[4 * x + 3] = 255;
      }
    }
  }
}

EXPORT
