// The matrix products of hard.ts by OpenBLAS, which may reorder and fuse its arithmetic.

#include <cblas.h>

#include "../compiled/addon.h"

static void multiply(double* out, const double* a, const double* b, enum CBLAS_TRANSPOSE form, int side) {
  openblas_set_num_threads(1);
  cblas_dgemm(CblasRowMajor, CblasNoTrans, form, side, side, side, 1, a, side, b, side, 0, out, side);
}

LOOP(product, double, double, double) { multiply(out, a, b, CblasNoTrans, scalar); }
LOOP(productWithTranspose, double, double, double) { multiply(out, a, b, CblasTrans, scalar); }

EXPORT
