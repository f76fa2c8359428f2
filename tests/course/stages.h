#pragma once

// A stage is a function that returns if all is well. It tells what it does as it goes, and crashes
// with a reason at the first thing that is wrong (fuzz/narration.h). scripts/course runs each in a
// process of its own, and shows the last scene of one that fails.

#include <map>
#include <string>
#include <string_view>

#include "fuzz/narration.h"

namespace stator::course {

using fuzz::NewScene;
using fuzz::Printable;
using fuzz::Require;
using fuzz::Tell;

// By their names in assignments.json.
using Stages = std::map<std::string, void (*)()>;
Stages TreeStages();
Stages IndexStages();
Stages TransactionStages();
Stages LogStages();

// Runs a fuzzer on the same random inputs each time. The shortest come first, so that a failure has
// as short a story as it can. Every other input is made mostly of `favoured` bytes, if there are
// any.
void RunFuzzer(void (*fuzzer)(std::string_view), int runs, int most_bytes,
               std::string_view favoured = {});
void RunDatabaseFuzzer();

}  // namespace stator::course
