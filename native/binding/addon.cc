// The module: a function per kernel, and the calling thread's settings. binding.d.ts is its type.

#include <napi.h>

#include <algorithm>
#include <stdexcept>
#include <string>

#include "binding/arguments.h"
#include "binding/poll.h"
#include "runtime/bounds.h"
#include "runtime/float_mode.h"
#include "runtime/overlap.h"
#include "runtime/short_call.h"
#include "system/system.h"

namespace lanewise {
namespace {

// What a kernel's function remembers.
struct Binding {
  Settings* settings;
  size_t kernel;
};

struct Instance {
  Settings settings;
  std::vector<Binding> bindings;
};

// Without loops, so many items are soon done.
constexpr size_t kFewItems = 4096;

[[gnu::noinline]] const Plan* find_plan(uint64_t handle, Settings& settings) {
  return settings.programs.find(handle, *settings.tier, settings.wants_code);
}

// Whether the program may run long. No array bounds the work of loops, nor the items of axes.
bool find_program(Argument& handle, size_t items, Settings& settings) {
  const Plan* plan = find_plan(handle.number, settings);
  handle.data = reinterpret_cast<uint8_t*>(const_cast<Plan*>(plan));
  return plan && (plan->has_loops || (plan->axes > 0 && items > kFewItems));
}

[[gnu::noinline]] uint64_t run_watched(napi_env env, std::span<const napi_value> values, Call& call,
                                       Settings& settings) {
  Poller poller(env, values, settings);
  Watcher watcher(poller, settings.policy.budget);
  call.watcher = &watcher;
  const uint64_t refusal = run_in_pieces(call, settings.policy);
  call.watcher = nullptr;
  poller.require_undisturbed();
  return refusal;
}

// One function, since on a short array its calls would cost more than the kernel.
[[gnu::flatten]] uint64_t check_and_run(napi_env env, std::span<const napi_value> values,
                                        const Kernel& kernel, Settings& settings) {
  Call call(kernel);
  Storage storage;
  read_arguments(env, values, call, storage);
  check_bounds(call);
  ++settings.uses;
  const bool is_watched =
      kernel.parameters[0].is_program && find_program(call.arguments[0], call.items, settings);
  const Copies copies = copy_overlapped_inputs(call);
  const DefaultFloatMode mode;
  return is_watched ? run_watched(env, values, call, settings) : run_in_pieces(call, settings.policy);
}

// Gives what `run` does, or throws its exception in JavaScript.
napi_value with_errors_of(napi_env env, const char* name, auto run) {
  const auto message = [&](const char* problem) { return std::string(name) + ": " + problem; };
  try {
    return run();
  } catch (const std::invalid_argument& error) {
    napi_throw_type_error(env, "ERR_INVALID_ARG_TYPE", message(error.what()).c_str());
  } catch (const std::out_of_range& error) {
    napi_throw_range_error(env, "ERR_OUT_OF_RANGE", message(error.what()).c_str());
  } catch (const std::bad_alloc&) {
    napi_throw_range_error(env, "ERR_MEMORY_ALLOCATION_FAILED",
                           "lanewise: no memory for a program, or to copy an input that out overlaps");
  } catch (const Napi::Error& error) {
    error.ThrowAsJavaScriptException();
  }
  return nullptr;
}

napi_value number_of(napi_env env, uint64_t number) {
  napi_value value = nullptr;
  // V8 takes a 64-bit integer by way of a double, which is slower.
  if (number <= INT32_MAX)
    napi_create_int32(env, static_cast<int32_t>(number), &value);
  else
    napi_create_int64(env, static_cast<int64_t>(number), &value);
  return value;
}

// Without node-addon-api's wrapper, which allocates for more than six arguments.
napi_value call_kernel(napi_env env, napi_callback_info info) {
  napi_value usual[kUsualValues];
  size_t count = kUsualValues;
  void* data = nullptr;
  if (napi_get_cb_info(env, info, &count, usual, nullptr, &data) != napi_ok) return nullptr;
  Settings& settings = *static_cast<const Binding*>(data)->settings;
  const Kernel& kernel = *settings.tier->kernels[static_cast<const Binding*>(data)->kernel];
  return with_errors_of(env, kernel.name, [&] {
    std::vector<napi_value> many(count > kUsualValues ? count : 0);
    if (!many.empty()) napi_get_cb_info(env, info, &count, many.data(), nullptr, nullptr);
    const uint64_t sum = check_and_run(env, {many.empty() ? usual : many.data(), count}, kernel, settings);
    return kernel.has_result ? number_of(env, sum) : nullptr;
  });
}

[[gnu::flatten]] uint64_t check_and_run_short(napi_env env, std::span<const napi_value> values,
                                              Settings& settings) {
  ShortCall call;
  const Plan* plan = find_plan(read_arguments(env, values, call), settings);
  ++settings.uses;
  return plan ? run_if_short(*plan, call, settings.tier->run_short, settings.policy) : kUnknownProgram;
}

napi_value call_short(napi_env env, napi_callback_info info) {
  napi_value values[kShortValues];
  size_t count = kShortValues;
  void* settings = nullptr;
  if (napi_get_cb_info(env, info, &count, values, nullptr, &settings) != napi_ok) return nullptr;
  return with_errors_of(env, "runShort", [&] {
    return number_of(env, count > kShortValues
                              ? kNotShort
                              : check_and_run_short(env, {values, count}, *static_cast<Settings*>(settings)));
  });
}

void configure(const Napi::CallbackInfo& info) {
  const auto& tiers = available_tiers();
  const auto tier = std::ranges::find_if(
      tiers, [name = info[0].As<Napi::String>().Utf8Value()](const Tier& each) { return name == each.name; });
  if (tier == tiers.end()) throw Napi::RangeError::New(info.Env(), "configure: no such tier on this machine");
  const uint32_t threads = info[1].As<Napi::Number>().Uint32Value();
  const bool wants_code = info[2].As<Napi::Number>().Uint32Value() != 0;
  auto& settings = *static_cast<Settings*>(info.Data());
  settings.tier = &*tier;
  settings.policy.threads = threads;
  settings.wants_code = wants_code;
}

Napi::Value generates(const Napi::CallbackInfo& info) {
  const auto& settings = *static_cast<Settings*>(info.Data());
  return Napi::Number::New(info.Env(), settings.wants_code && can_generate(*settings.tier) ? 1 : 0);
}

Napi::Value prepare(const Napi::CallbackInfo& info) {
  Argument view;
  if (!try_bytes(info.Env(), info[0], view))
    throw Napi::TypeError::New(info.Env(), "prepare: argument 0 must be a typed array");
  // The verifier sees a copy, which no other thread can change.
  std::vector<uint32_t> words(view.byte_length / 4);
  std::copy_n(view.data, 4 * words.size(), reinterpret_cast<uint8_t*>(words.data()));
  auto& settings = *static_cast<Settings*>(info.Data());
  ++settings.uses;
  try {
    return Napi::Number::New(info.Env(), static_cast<double>(settings.programs.prepare(words)));
  } catch (const std::invalid_argument& error) {
    throw Napi::TypeError::New(info.Env(), std::string("prepare: ") + error.what());
  }
}

Napi::Value inspect(const Napi::CallbackInfo& info) {
  auto& settings = *static_cast<Settings*>(info.Data());
  const uint64_t handle = info[0].As<Napi::Number>().Int64Value();
  x86::Target target{settings.tier->vector_bytes, settings.tier->has_byte_extensions};
  if (!info[1].IsUndefined()) target.vector_bytes = info[1].As<Napi::Number>().Uint32Value();
  if (!info[1].IsUndefined()) target.has_byte_extensions = target.vector_bytes == 64 && info[2].ToBoolean();
  return Napi::String::New(info.Env(), settings.programs.inspect(handle, *settings.tier, target));
}

void set_thresholds(const Napi::CallbackInfo& info) {
  const auto given = [&](size_t position, size_t usual) -> size_t {
    return info[position].IsUndefined() ? usual : info[position].As<Napi::Number>().Uint32Value();
  };
  Policy& policy = static_cast<Settings*>(info.Data())->policy;
  policy.streaming_traffic = given(0, Policy{}.streaming_traffic);
  policy.parallel_traffic = given(1, Policy{}.parallel_traffic);
  policy.budget = std::max<size_t>(1, given(2, Policy{}.budget));
}

void set_poll(const Napi::CallbackInfo& info) {
  if (!info[0].IsFunction()) throw Napi::TypeError::New(info.Env(), "setPoll: argument 0 must be a function");
  static_cast<Settings*>(info.Data())->poll = Napi::Persistent(info[0].As<Napi::Function>());
}

void advise(const Napi::CallbackInfo& info) {
  Argument view;
  if (!try_bytes(info.Env(), info[0], view))
    throw Napi::TypeError::New(info.Env(), "adviseHugePages: argument 0 must be a typed array");
  system::advise_huge_pages(view.data, view.byte_length);
}

Napi::Value distance(const Napi::CallbackInfo& info) {
  Argument from;
  Argument to;
  if (!try_bytes(info.Env(), info[0], from) || !try_bytes(info.Env(), info[1], to))
    throw Napi::TypeError::New(info.Env(), "distance: both arguments must be typed arrays");
  const auto bytes = reinterpret_cast<intptr_t>(to.data) - reinterpret_cast<intptr_t>(from.data);
  return Napi::Number::New(info.Env(), static_cast<double>(bytes));
}

Napi::Object initialize(Napi::Env env, Napi::Object exports) {
  auto* instance = new Instance;
  env.SetInstanceData(instance);

  const auto offer = [&](const char* name, napi_callback callback, void* data) {
    napi_value function = nullptr;
    NAPI_THROW_IF_FAILED_VOID(env,
                              napi_create_function(env, name, NAPI_AUTO_LENGTH, callback, data, &function));
    exports.Set(name, function);
  };
  const auto& kernels = instance->settings.tier->kernels;
  instance->bindings.resize(kernels.size());
  for (size_t i = 0; i < kernels.size(); ++i) {
    instance->bindings[i] = {&instance->settings, i};
    offer(kernels[i]->name, call_kernel, &instance->bindings[i]);
  }
  offer("runShort", call_short, &instance->settings);

  auto tiers = Napi::Array::New(env);
  for (const Tier& tier : available_tiers()) tiers.Set(tiers.Length(), tier.name);
  exports.Set("tiers", tiers);
  exports.Set("configure", Napi::Function::New<configure>(env, "configure", &instance->settings));
  exports.Set("generates", Napi::Function::New<generates>(env, "generates", &instance->settings));
  exports.Set("prepare", Napi::Function::New<prepare>(env, "prepare", &instance->settings));
  exports.Set("inspect", Napi::Function::New<inspect>(env, "inspect", &instance->settings));
  exports.Set("adviseHugePages", Napi::Function::New<advise>(env, "adviseHugePages"));
  exports.Set("distance", Napi::Function::New<distance>(env, "distance"));
  exports.Set("setThresholds",
              Napi::Function::New<set_thresholds>(env, "setThresholds", &instance->settings));
  exports.Set("setPoll", Napi::Function::New<set_poll>(env, "setPoll", &instance->settings));
  return exports;
}

}  // namespace
}  // namespace lanewise

using lanewise::initialize;
NODE_API_MODULE(lanewise, initialize)
