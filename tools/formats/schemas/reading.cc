#include "tools/formats/schemas/reading.h"

#include <algorithm>
#include <utility>

#include "core/try.h"
#include "tools/output/terminal.h"

namespace stator::app::formats {
namespace {

// A table takes about a hundred steps, and a template has at most 500 resources.
constexpr size_t kMaxReadingSteps = 300'000;
constexpr size_t kBytesInAStep = 64;
constexpr size_t kMaxResolvingDepth = 64;
constexpr size_t kMaxReferredFiles = 200;

}  // namespace

std::optional<std::string> Reading::Parameter(const std::string& name) {
  const auto found = options_.parameters.find(name);
  if (found == options_.parameters.end()) return std::nullopt;
  findings_.known_parameters.insert(name);
  return found->second;
}

void Reading::Note(const Place& place, std::string_view what) {
  AddNote(Fault(place, what).message);
}

Status Reading::DoWithout(const Status& status, std::string_view consequence) {
  if (!IsUnresolved(status)) return status;
  AddNote(status.error().message + ". " + Printable(consequence));
  return {};
}

void Reading::AddNote(std::string note) {
  steps_ += note.size() / kBytesInAStep;
  if (noted_.insert(note).second) findings_.notes.push_back(std::move(note));
}

Result<NodePtr> Reading::Document(const std::filesystem::path& path, const Place& place) {
  if (const auto known = documents_.find(path); known != documents_.end()) return known->second;
  if (!options_.read_file) return Error{ErrorCode::kResourceNotFound, "no files are read here"};
  if (documents_.size() == kMaxReferredFiles)
    return Fault(place, "the schema names over 200 files");
  const Result<std::string> text = options_.read_file(path);
  if (!text.ok()) return Error{ErrorCode::kResourceNotFound, text.error().message};
  STATOR_TRY(Spend(place, text->size()));
  STATOR_ASSIGN(const NodePtr document, ParseDocument(*text, path.string()));
  return documents_[path] = document;
}

Status Reading::Spend(const Place& place, size_t bytes) {
  steps_ += 1 + bytes / kBytesInAStep;
  if (steps_ <= kMaxReadingSteps) return {};
  return Fault(place, "the variables, functions or aliases here expand too far for a schema");
}

Result<NodePtr> Reading::Split(const Place& place, std::string_view text,
                               std::string_view separator) {
  Node list{Node::Kind::kList, place};
  while (true) {
    STATOR_TRY(Spend(place));
    const size_t end = separator.empty() ? std::string_view::npos : text.find(separator);
    list.elements.push_back(MakeText(place, std::string(text.substr(0, end))));
    if (end == std::string_view::npos) return NodePtr(std::make_shared<Node>(std::move(list)));
    text.remove_prefix(end + separator.size());
  }
}

Result<NodePtr> Reading::Resolve(const Node* subject, const Place& place,
                                 const std::function<Result<NodePtr>()>& work) {
  const auto earlier = std::find(under_way_.begin(), under_way_.end(), subject);
  if (subject != nullptr && earlier != under_way_.end()) {
    std::string cycle = "this value depends on itself";
    for (auto step = earlier + 1; step != under_way_.end(); ++step) {
      if (*step != nullptr) cycle += ", through " + (*step)->place.ToString();
    }
    return Fault(place, cycle);
  }
  if (under_way_.size() == kMaxResolvingDepth) {
    return Fault(place, "the variables or functions here are nested too deeply");
  }
  STATOR_TRY(Spend(place));
  under_way_.push_back(subject);
  Result<NodePtr> value = work();
  under_way_.pop_back();
  return value;
}

}  // namespace stator::app::formats
