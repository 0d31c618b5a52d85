// IEEE 754's default arithmetic, for as long as a call runs.
#pragma once

#include <cfenv>

namespace lanewise {

// Another addon may have set flush-to-zero for the whole thread, as one built with -ffast-math does when it
// loads. The helper threads need no such guard: each starts within a call, and inherits this mode for good.
class DefaultFloatMode {
 public:
  DefaultFloatMode(const DefaultFloatMode&) = delete;

#ifdef __x86_64__
  // <cfenv> would save the x87 unit's state too, which takes longer than a short kernel.
  DefaultFloatMode() : callers_(__builtin_ia32_stmxcsr()) {
    if (differs()) __builtin_ia32_ldmxcsr(kDefault);
  }
  ~DefaultFloatMode() {
    if (differs()) __builtin_ia32_ldmxcsr(callers_);
  }

 private:
  static constexpr unsigned kDefault = 0x1f80;
  static constexpr unsigned kExceptionFlags = 0x3f;

  bool differs() const { return (callers_ & ~kExceptionFlags) != kDefault; }

  unsigned callers_;
#else
  DefaultFloatMode() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatMode() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_;
#endif
};

}  // namespace lanewise
