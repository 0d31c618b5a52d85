// A file of loops as an addon that exports one of them. The build defines NAME as that one.

#include <node_api.h>
#include <stddef.h>
#include <stdint.h>

#define LOOP(name, Out, A, B) \
  static void name(size_t n, Out* restrict out, const A* restrict a, const B* restrict b, const void* restrict c, double scalar)
#define EACH for (size_t i = 0; i < n; ++i)
#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))

typedef void (*Loop)(size_t, void*, const void*, const void*, const void*, double);

// (items, scalar, out, a, b, c), of which the last two may be left out
static napi_value run(napi_env env, napi_callback_info info) {
  napi_value values[6];
  size_t count = 6;
  void *loop, *arrays[4] = {0};
  double items, scalar;
  napi_get_cb_info(env, info, &count, values, NULL, &loop);
  napi_get_value_double(env, values[0], &items);
  napi_get_value_double(env, values[1], &scalar);
  for (size_t i = 2; i < count; ++i) napi_get_typedarray_info(env, values[i], NULL, NULL, &arrays[i - 2], NULL, NULL);
  ((Loop)loop)(items, arrays[0], arrays[1], arrays[2], arrays[3], scalar);
  return NULL;
}

// It stands after the loops.
#define EXPORT                                                       \
  NAPI_MODULE_INIT() {                                               \
    napi_value function;                                             \
    napi_create_function(env, NULL, 0, run, (void*)NAME, &function); \
    return function;                                                 \
  }
