// The formula machine's elementary functions.

#include "formula/math/forms.h"

namespace lanewise::LANEWISE_TIER {

constinit const FormFinder kFunctionForms = [](Operation operation, ElementType type, size_t lane_bytes) -> Form {
  if (type == ElementType::kFloat32)
    return lane_bytes == 4 ? form_for_function<4, float>(operation) : form_for_function<8, float>(operation);
  return type == ElementType::kFloat64 && lane_bytes == 8 ? form_for_function<8, double>(operation) : Form{};
};

}  // namespace lanewise::LANEWISE_TIER
