// The readers of users' files. The input's first line says what the rest is:
//
//   export          a line of manifest-summary.json, then manifest-files.json   s3_export.cc
//   key             a line with a key template, then a key to match             key_template.cc
//   mapping         a mapping for `stator copy`                                 mapping.cc
//   text            a value to carry through CSV and JSON                       text.cc
//   workload        a workload for the lab                                      workload.cc
//   anything else   the file of that name, with any flags after the name        load.cc

#include <algorithm>
#include <string>

#include "fuzz/files/kinds.h"
#include "fuzz/fuzzers.h"

namespace stator::fuzz {
namespace {

std::string_view TakeFirstLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

}  // namespace

void FuzzFiles(std::string_view input) {
  const std::string_view kind = TakeFirstLine(input);
  if (kind == "export") {
    const std::string_view summary = TakeFirstLine(input);
    FuzzS3Export(summary, input);
  } else if (kind == "key") {
    const std::string_view text = TakeFirstLine(input);
    FuzzKeyTemplate(text, input);
  } else if (kind == "mapping") {
    FuzzMapping(input);
  } else if (kind == "text") {
    FuzzText(input);
  } else if (kind == "workload") {
    FuzzWorkload(std::string(input));
  } else {
    FuzzLoad(kind, input);
  }
}

}  // namespace stator::fuzz
