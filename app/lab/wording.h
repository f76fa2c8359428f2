#pragma once

// For the callers that do not yet include app/wording.h.

#include "app/wording.h"

namespace stator::app::lab {

using app::Figure;
using app::Percent;

}  // namespace stator::app::lab
