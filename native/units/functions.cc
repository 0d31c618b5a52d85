// The formula machine's elementary functions.

#include "formula/math/forms.h"

namespace lanewise::LANEWISE_TIER {

constinit const FormFinder kFunctionForms = form_for_function;

}  // namespace lanewise::LANEWISE_TIER
