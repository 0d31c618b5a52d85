// Stands in for Node under musl: enough of Node-API to register the addon, and to call its kernels on every tier.
// That covers what a C library is asked for: threads, memory, and the unwinding of an exception.

#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Value Value;
typedef struct {
  size_t count;
  Value** values;
  void* data;
} Call;

// A number, some bytes, a text or a function.
struct Value {
  double number;
  void* bytes;
  size_t length;
  char text[32];
  Value* (*function)(void* env, Call*);
  void* data;
};

static Value functions[256];
static Value tiers[16];
static size_t function_count, tier_count;
static char thrown[256];

static Value* copy_of(Value value) { return memcpy(malloc(sizeof value), &value, sizeof value); }
static Value* number(double value) { return copy_of((Value){.number = value}); }
static Value* view(void* bytes, size_t length) { return copy_of((Value){.bytes = bytes, .length = length}); }

static int give(Value** result, Value* value) {
  *result = value;
  return 0;
}

// Each returns napi_ok.
#pragma GCC diagnostic ignored "-Wunused-parameter"

int napi_create_function(void* env, const char* name, size_t length, Value* (*function)(void*, Call*), void* data,
                         Value** result) {
  Value* made = functions + function_count++;
  *made = (Value){.function = function, .data = data};
  snprintf(made->text, sizeof made->text, "%s", name);
  return give(result, made);
}

int napi_create_string_utf8(void* env, const char* text, size_t length, Value** result) {
  Value made = {0};
  snprintf(made.text, sizeof made.text, "%.*s", (int)length, text);
  return give(result, copy_of(made));
}

int napi_get_value_string_utf8(void* env, Value* value, char* text, size_t room, size_t* length) {
  if (text) snprintf(text, room, "%s", value->text);
  if (length) *length = strlen(value->text);
  return 0;
}

// The only array that the addon makes is that of its tiers.
int napi_get_array_length(void* env, Value* array, uint32_t* length) { return *length = tier_count, 0; }
int napi_set_element(void* env, Value* array, uint32_t i, Value* value) { return tiers[tier_count++] = *value, 0; }

int napi_get_cb_info(void* env, Call* call, size_t* count, Value** values, Value** self, void** data) {
  if (values) memcpy(values, call->values, (*count < call->count ? *count : call->count) * sizeof *values);
  if (count) *count = call->count;
  if (data) *data = call->data;
  return 0;
}

int napi_get_value_double(void* env, Value* value, double* result) { return *result = value->number, 0; }
int napi_get_value_uint32(void* env, Value* value, uint32_t* result) { return *result = value->number, 0; }
int napi_create_int32(void* env, int32_t value, Value** result) { return give(result, number(value)); }
int napi_is_buffer(void* env, Value* value, bool* result) { return *result = value->bytes != NULL, 0; }

int napi_get_buffer_info(void* env, Value* value, void** bytes, size_t* length) {
  return *bytes = value->bytes, *length = value->length, 0;
}

int napi_throw_range_error(void* env, const char* code, const char* message) {
  return snprintf(thrown, sizeof thrown, "%s", message), 0;
}

static Value* call(const char* name, size_t count, Value** values) {
  const Value* found = functions;
  while (strcmp(found->text, name) != 0) ++found;
  return found->function(functions, &(Call){count, values, found->data});
}

static void require(bool holds, const char* problem) {
  if (holds) return;
  fprintf(stderr, "musl: %s\n", problem);
  exit(1);
}

int main(int count, char** arguments) {
  void* addon = dlopen(arguments[1], RTLD_NOW);
  require(addon, addon ? "" : dlerror());
  Value* (*initialize)(void*, Value*) = dlsym(addon, "napi_register_module_v1");
  initialize(functions, number(0));
  require(tier_count > 1, "no vector tier is offered");

  enum { kItems = 1 << 23 };  // Enough for the helper threads.
  static uint8_t x[kItems];
  for (size_t tier = 0; tier < tier_count; ++tier) {
    call("configure", 3, (Value*[]){tiers + tier, number(3), number(1)});
    for (size_t i = 0; i < kItems; ++i) x[i] = i % 251;
    call("reverse", 4, (Value*[]){number(kItems), number(1), view(x, kItems), view(x, kItems)});
    for (size_t i = 0; i < kItems; ++i) require(x[i] == (kItems - 1 - i) % 251, "reverse is wrong");
    const Value* nonzero = call("countTrue", 3, (Value*[]){number(kItems), view(x, kItems), number(-1)});
    require(nonzero->number == kItems - (kItems + 250) / 251, "countTrue is wrong");

    thrown[0] = 0;
    call("countTrue", 3, (Value*[]){number(9), view(x, 8), number(-1)});
    require(strstr(thrown, "countTrue: argument 1 needs"), "a short array is not refused");
    printf("musl: passed on %s\n", tiers[tier].text);
  }
}
