// The formulas of formulas.ts as a C programmer would write them.
// They use integers wherever those give the same bits, and leave out what the inputs never need, such as NaN.
// A sum may be reordered, as ours is.

#include <math.h>

#include "addon.h"

LOOP(luma, uint8_t, uint8_t, void) {
  EACH out[i] = (int)(0.299 * a[4 * i] + 0.587 * a[4 * i + 1] + 0.114 * a[4 * i + 2] + 0.5);
}

LOOP(ycbcr, uint8_t, uint8_t, void) {
  EACH {
    const int r = a[3 * i], g = a[3 * i + 1], blue = a[3 * i + 2];
    out[3 * i] = (77 * r + 150 * g + 29 * blue) >> 8;
    out[3 * i + 1] = ((-43 * r - 85 * g + 128 * blue) >> 8) + 128;
    out[3 * i + 2] = ((128 * r - 107 * g - 21 * blue) >> 8) + 128;
  }
}

LOOP(crossfade, uint8_t, uint8_t, uint8_t) { EACH out[i] = (int)(a[i] + (b[i] - a[i]) * scalar); }

LOOP(overlay, uint8_t, uint8_t, uint8_t) {
  EACH out[i] = (int)(a[i] < 128 ? 2 * a[i] * b[i] / 255.0 : 255 - 2 * (255 - a[i]) * (255 - b[i]) / 255.0);
}

LOOP(rgb565, uint8_t, uint16_t, void) {
  EACH {
    out[4 * i] = a[i] >> 11 << 3;
    out[4 * i + 1] = (a[i] >> 5 & 63) << 2;
    out[4 * i + 2] = (a[i] & 31) << 3;
    out[4 * i + 3] = 255;
  }
}

LOOP(hue, float, uint8_t, void) {
  EACH {
    const float r = a[4 * i], g = a[4 * i + 1], blue = a[4 * i + 2];
    const float high = MAX(MAX(r, g), blue), span = high - MIN(MIN(r, g), blue);
    out[i] = span == 0 ? 0 : 60 * (high == r ? (g - blue) / span : high == g ? 2 + (blue - r) / span : 4 + (r - g) / span);
  }
}

LOOP(murmur, uint32_t, uint32_t, void) {
  EACH {
    uint32_t h = (a[i] ^ a[i] >> 16) * 0x85ebca6b;
    h = (h ^ h >> 13) * 0xc2b2ae35;
    out[i] = h ^ h >> 16;
  }
}

LOOP(splitmix, uint64_t, uint64_t, void) {
  EACH {
    uint64_t z = a[i] + 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    out[i] = z ^ z >> 31;
  }
}

LOOP(shard, int32_t, int64_t, void) { EACH out[i] = a[i] % 1000; }

LOOP(noise, double, uint32_t, void) {
  EACH {
    uint32_t s = a[i] ^ a[i] << 13;
    s ^= s >> 17;
    out[i] = (s ^ s << 5) / 0x1p32;
  }
}

LOOP(hour, uint8_t, int32_t, void) { EACH out[i] = (int)floor(a[i] % 86400 / 3600.0); }

LOOP(heatIndex, float, float, float) {
  EACH {
    const double t = a[i], h = b[i];
    out[i] = -42.379 + 2.049 * t + 10.143 * h - 0.2248 * t * h - 0.0068 * t * t - 0.0548 * h * h + 0.0012 * t * t * h +
             0.00085 * t * h * h - 0.000002 * t * t * h * h;
  }
}

LOOP(horner, double, double, void) {
  EACH {
    const double x = a[i];
    out[i] = 1 + x * (0.5 + x * (0.17 + x * (0.04 + x * (0.008 + x * (0.0014 + x * (0.0002 + x * 0.00002))))));
  }
}

LOOP(tax, double, double, void) {
  EACH {
    const double x = a[i];
    out[i] = x < 11000    ? 0.1 * x
             : x < 44725  ? 1100 + 0.12 * (x - 11000)
             : x < 95375  ? 5147 + 0.22 * (x - 44725)
             : x < 182100 ? 16290 + 0.24 * (x - 95375)
                          : 37104 + 0.32 * (x - 182100);
  }
}

LOOP(payoff, double, double, void) { EACH out[i] = MAX(a[i] - scalar, 0) * 0.97; }

LOOP(period, double, int64_t, double) {
  EACH {
    const double price = b[i];
    out[i] = a[i] >= 1000000 && a[i] < 3000000 ? price : 0;
  }
}

LOOP(axpy, float, float, float) { EACH out[i] = scalar * a[i] + b[i]; }

LOOP(smoothstep, float, float, void) {
  EACH {
    const float t = MIN(MAX((a[i] - 0.25F) * 2, 0), 1);
    out[i] = t * t * (3 - 2 * t);
  }
}

LOOP(normalize, float, float, void) {
  EACH {
    const float x = a[3 * i], y = a[3 * i + 1], z = a[3 * i + 2], s = 1 / sqrtf(x * x + y * y + z * z);
    out[3 * i] = x * s, out[3 * i + 1] = y * s, out[3 * i + 2] = z * s;
  }
}

LOOP(cross, double, double, double) {
  EACH {
    out[3 * i] = a[3 * i + 1] * b[3 * i + 2] - a[3 * i + 2] * b[3 * i + 1];
    out[3 * i + 1] = a[3 * i + 2] * b[3 * i] - a[3 * i] * b[3 * i + 2];
    out[3 * i + 2] = a[3 * i] * b[3 * i + 1] - a[3 * i + 1] * b[3 * i];
  }
}

LOOP(power, float, float, void) { EACH out[i] = (double)a[2 * i] * a[2 * i] + (double)a[2 * i + 1] * a[2 * i + 1]; }

LOOP(quantize, int8_t, float, void) {
  EACH {
    const double x = a[i] * scalar;
    out[i] = (int)nearbyint(MIN(MAX(x, -128), 127));
  }
}

LOOP(mix, int16_t, int16_t, int16_t) {
  EACH {
    const int sum = a[i] + (b[i] * 181 >> 8);
    out[i] = MAX(-32768, MIN(32767, sum));
  }
}

#define SUM(Total, value)               \
  Total sum = 0;                        \
  _Pragma("omp simd reduction(+:sum)") \
  EACH sum += (value);                  \
  *out = sum

LOOP(dot, double, float, float) { SUM(double, (double)a[i] * b[i]); }
LOOP(distance, double, double, double) { SUM(double, (a[i] - b[i]) * (a[i] - b[i])); }
LOOP(adults, double, int8_t, int32_t) { SUM(int32_t, (a[i] >= 18) & (a[i] < 65) & (b[i] > 30000)); }

EXPORT
