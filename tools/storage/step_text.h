#pragma once

// The steps of a record, in words.

#include <string>

#include "stator/error.h"
#include "wal/redo/record.h"

namespace stator::app {

// One line, such as: put     orders {id: "7", lines: 3}
// Unless `in_full`, a definition is summed up and a long item is cut short.
Result<std::string> DescribeStep(const Step& step, bool in_full);

}  // namespace stator::app
