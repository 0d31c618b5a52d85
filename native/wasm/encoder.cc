#include "wasm/encoder.h"

#include <algorithm>

namespace lanewise::wasm {
namespace {

constexpr size_t kParameters = 4;

void put_number(Bytes& bytes, size_t value) {
  for (; value >= 0x80; value >>= 7) bytes.push_back(value | 0x80);
  bytes.push_back(value);
}

void put(Bytes& bytes, const Bytes& more) { bytes.insert(bytes.end(), more.begin(), more.end()); }

void put_sized(Bytes& bytes, const Bytes& more) {
  put_number(bytes, more.size());
  put(bytes, more);
}

void put_name(Bytes& bytes, std::string_view name) { put_sized(bytes, {name.begin(), name.end()}); }

Bytes digits_of(size_t number) {
  Bytes digits = number < 10 ? Bytes{} : digits_of(number / 10);
  digits.push_back('0' + number % 10);
  return digits;
}

}  // namespace

Local Encoder::new_local(uint8_t type) {
  local_types_.push_back(type);
  return static_cast<Local>(kParameters + local_types_.size() - 1);
}

Encoder& Encoder::number(size_t value) {
  put_number(code_, value);
  return *this;
}

Encoder& Encoder::op(Plain opcode) {
  code_.push_back(static_cast<uint8_t>(opcode));
  return *this;
}

Encoder& Encoder::op(Simd opcode) {
  code_.push_back(0xfd);
  return number(static_cast<size_t>(opcode));
}

Encoder& Encoder::integer(int32_t value) {
  op(Plain::kConstant);
  for (; value < -0x40 || value >= 0x40; value >>= 7) code_.push_back(value | 0x80);
  return number(value & 0x7f);
}

Encoder& Encoder::call(Meaning meaning) {
  const size_t known = std::ranges::find(meanings_, meaning) - meanings_.begin();
  if (known == meanings_.size()) meanings_.push_back(meaning);
  return op(Plain::kCall).number(known);
}

Bytes Encoder::module() const {
  constexpr uint8_t kI32 = 0x7f, kFunction = 0x60, kEntryType = 0, kMeaningType = 1;
  enum Section : uint8_t { kTypes = 1, kImports, kFunctions, kExports = 7, kCode = 10 };
  Bytes bytes{0, 'a', 's', 'm', 1, 0, 0, 0};
  const auto put_section = [&](Section section, const Bytes& content) {
    bytes.push_back(section);
    put_sized(bytes, content);
  };
  put_section(kTypes, {2, kFunction, 4, kI32, kI32, kI32, kI32, 1, kI32,  //
                       kFunction, 6, kI32, kI32, kI32, kI32, kI32, kI32, 0});

  Bytes imports;
  put_number(imports, meanings_.size() + 1);
  for (const Meaning meaning : meanings_) {
    put_name(imports, "meanings");
    put_sized(imports, digits_of(reinterpret_cast<uintptr_t>(meaning)));
    put(imports, {0, kMeaningType});
  }
  put_name(imports, "env");
  put_name(imports, "memory");
  put(imports, {2, 0, 0});  // A memory of any size.
  put_section(kImports, imports);
  put_section(kFunctions, {1, kEntryType});

  Bytes exports{1};
  put_name(exports, "entry");
  exports.push_back(0);
  put_number(exports, meanings_.size());
  put_section(kExports, exports);

  Bytes body;
  put_number(body, local_types_.size());
  for (const uint8_t type : local_types_) put(body, {1, type});
  put(body, code_);
  Bytes functions{1};
  put_sized(functions, body);
  put_section(kCode, functions);
  return bytes;
}

}  // namespace lanewise::wasm
