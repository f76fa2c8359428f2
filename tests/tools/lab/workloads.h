#pragma once

#include <absl/strings/str_replace.h>

#include <string>

#include "tests/matchers.h"
#include "tools/lab/experiment.h"
#include "tools/lab/workload/workload.h"

namespace stator::app::lab {

// Items of 100 write units press a partition with few requests, which keeps the tests short.
inline constexpr const char* kHotKeyYaml = R"(duration: 60s
table:
  name: Things
  key: [pk, sk]
items:
  thing:
    size: 100KB
    attributes:
      pk: hot
      sk: {rising: 1us}
requests:
  save: {put: thing, rate: 30}
)";

using Edits = std::initializer_list<std::pair<absl::string_view, absl::string_view>>;

inline Result<Workload> ParseEdited(Edits edits, const std::string& more = "") {
  return ParseWorkload(absl::StrReplaceAll(kHotKeyYaml, edits) + more, "mine.yaml");
}

inline Report AskAws(const Result<Workload>& workload) {
  return RunExperiment(workload.value(), {LoadPrices().value()}).value();
}

}  // namespace stator::app::lab
