#include "tools/storage/step_text.h"

#include <absl/strings/str_format.h>

#include "core/packed.h"
#include "core/try.h"
#include "engine/storage/stored_definition.h"
#include "engine/tooling/inspection.h"
#include "tools/output/terminal.h"
#include "tools/output/wording.h"
#include "wal/redo/untrusted_bytes.h"
#include "wal/storage_errors.h"

namespace stator::app {
namespace {

Result<std::string> ItemInWords(std::string_view body, bool in_full) {
  STATOR_ASSIGN(const Item item, CheckedItem(body));
  return DescribeItem(item, in_full);
}

std::string KeyInWords(const IndexLayout& layout) {
  std::string text;
  for (size_t i = 0; i < layout.partition_count + layout.sort_count; ++i) {
    text.append(i == 0 ? "(" : ", ").append(layout.key[i].name).append(" ");
    text.append(TypeName(layout.key[i].type));
  }
  return text + ")";
}

Result<std::string> DefinitionInWords(const Step& step, bool in_full) {
  STATOR_ASSIGN(const Item packed, CheckedItem(step.body));
  STATOR_ASSIGN(const TableDefinition definition, UnpackDefinition(packed));
  if (in_full) return ItemInWords(step.body, in_full);

  std::string text;
  if (step.action == Step::Action::kCopy) text = "to " + definition.name_in_catalog() + " ";
  for (const IndexLayout& layout : LayoutsOf(definition)) {
    if (layout.kind == IndexKind::kPrimary) {
      text += "with key " + KeyInWords(layout);
    } else if (layout.kind == IndexKind::kVector) {
      text += ", vector index " + layout.name + " on " + layout.vector_attribute;
    } else if (layout.kind == IndexKind::kExpiry) {
      text += ", time to live in " + layout.key[0].name;
    } else {
      text += ", index " + layout.name + " " + KeyInWords(layout);
    }
  }
  return text;
}

Result<std::string> StepLine(const char* verb, const Step& step, const Result<std::string>& body) {
  STATOR_TRY(body.status());
  return Printable(absl::StrFormat("%-7s%s%s%s", verb, std::string(step.table),
                                   body->empty() ? "" : " ", *body));
}

}  // namespace

Result<std::string> DescribeStep(const Step& step, bool in_full) {
  switch (step.action) {
    case Step::Action::kPut:
      return StepLine("put", step, ItemInWords(step.body, in_full));
    case Step::Action::kDelete:
      return StepLine("delete", step, ItemInWords(step.body, in_full));
    case Step::Action::kDefine:
      return StepLine("define", step, DefinitionInWords(step, in_full));
    case Step::Action::kCopy:
      return StepLine("copy", step, DefinitionInWords(step, in_full));
    case Step::Action::kDrop:
      return StepLine("drop", step, std::string());
    case Step::Action::kReset:
      return std::string("reset  (every table goes)");
  }
  return errors::kMalformedStep();
}

}  // namespace stator::app
