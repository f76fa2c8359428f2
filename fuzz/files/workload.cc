// A workload for the lab. A refusal names the file, and one that is accepted makes requests that
// work.

#include "tools/lab/workload/workload.h"

#include <cmath>
#include <string>

#include "core/invariant.h"
#include "core/utf8.h"
#include "fuzz/files/kinds.h"
#include "fuzz/files/sandbox.h"
#include "fuzz/inspection.h"
#include "tools/lab/traffic/traffic.h"

namespace stator::fuzz {
namespace {

void TryDesign(const app::lab::Design& design) {
  const double rate = design.RateAt(design.BusiestMoment());
  STATOR_INVARIANT(std::isfinite(rate) && rate > 0);
  const Status sent = app::lab::CheckDesign(design);
  if (!sent.ok()) CheckRefusal(sent.error());
}

}  // namespace

void FuzzWorkload(const std::string& yaml) {
  if (!IsUtf8(yaml) || RefersToAFile(yaml)) return;
  const Result<app::lab::Workload> workload = app::lab::ParseWorkload(yaml, "workload.yaml");
  if (!workload.ok()) {
    STATOR_INVARIANT(workload.error().message.starts_with("workload.yaml"));
    return CheckRefusal(workload.error());
  }
  for (const app::lab::Design& design : workload->designs) TryDesign(design);
}

}  // namespace stator::fuzz
