#include "tools/formats/document.h"

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "core/try.h"
#include "tools/formats/json_text.h"
#include "tools/formats/text_file.h"
#include "tools/output/terminal.h"

namespace stator::app::formats {
namespace {

// Messages quote the file, whose text may be long, or may steer a terminal.
std::string Excerpt(std::string_view text) {
  const std::string_view start = StartOf(text, 500);
  return Printable(start) + (start.size() < text.size() ? "..." : "");
}

// Text copied from a web page has these where it seems to have spaces.
constexpr char kNoBreakSpace[] = "\u00A0";
constexpr char kNoBreakSpaceAdvice[] =
    "there is a no-break space here. Type a plain one in its place";

constexpr size_t kMaxDocumentBytes = 16 << 20;  // CloudFormation stops at 1 MB.
constexpr size_t kMaxDocumentDepth = 100;
constexpr size_t kMaxDocumentValues = 1'000'000;

// yaml-cpp has no other way to be told to stop.
struct DocumentRefusal : std::runtime_error {
  using runtime_error::runtime_error;
};

bool HaveSameContent(const NodePtr& left, const NodePtr& right) {
  const auto same_member = [](const auto& one, const auto& other) {
    return one.first == other.first && HaveSameContent(one.second, other.second);
  };
  return left == right ||
         (left->kind == right->kind && left->text == right->text &&
          std::equal(left->elements.begin(), left->elements.end(), right->elements.begin(),
                     right->elements.end(), HaveSameContent) &&
          std::equal(left->members.begin(), left->members.end(), right->members.begin(),
                     right->members.end(), same_member));
}

// Builds the tree from yaml-cpp's events.
class DocumentBuilder : public YAML::EventHandler {
 public:
  DocumentBuilder(Place start, std::string_view text) : start_(std::move(start)), text_(text) {}

  NodePtr root() const { return root_ ? root_ : MakeNothing(start_); }
  Place PlaceOf(const YAML::Mark& mark) const {
    return {start_.file, start_.line + std::max(mark.line, 0)};
  }

  // yaml-cpp cannot get past a stray comma, and would find empty documents there without end.
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(document_start_, mark.pos) == mark.pos)
      Refuse(PlaceOf(mark), "there is a stray comma or mark here. Remove it");
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Begin(Node::Kind::kNothing, mark, "", anchor);
    End();
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Begin(Node::Kind::kText, mark, tag, anchor);
    Count(value.size() / 64, 0, open_.back().node.place);  // Long text counts as many values.
    Node& node = open_.back().node;
    node.text = value;
    node.is_quoted = tag != "?";
    const std::string_view rest = text_.substr(std::min(mark.pos + value.size(), text_.size()));
    const size_t next = rest.find_first_not_of(" \t");
    if (!node.is_quoted && next != std::string_view::npos && rest[next] == '#')
      node.after = rest.substr(0, std::min<size_t>(rest.find('\n'), 200));
    End();
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    Begin(Node::Kind::kList, mark, tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Begin(Node::Kind::kMap, mark, tag, anchor);
  }
  void OnSequenceEnd() override { End(); }
  void OnMapEnd() override { End(); }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) Refuse(PlaceOf(mark), "this alias is inside its own anchor");
    Count(found->second.values, found->second.height, PlaceOf(mark));
    Measured copy = found->second;
    Node renamed = *copy.node;
    renamed.name = NameOfNext();
    renamed.order = values_;
    copy.node = std::make_shared<Node>(std::move(renamed));
    Attach(copy);
  }

 private:
  // A finished node, and its measures with every alias written out.
  struct Measured {
    NodePtr node;
    size_t values;
    size_t height;
  };

  struct Unfinished {
    Node node;
    std::string tag;
    YAML::anchor_t anchor;
    size_t values_before;
    size_t height = 1;
    NodePtr name{};                 // Of the member whose value comes next.
    std::vector<NodePtr> merged{};  // The maps after `<<`.
  };

  [[noreturn]] static void Refuse(const Place& place, std::string_view what) {
    throw DocumentRefusal(Fault(place, what).message);
  }

  void Count(size_t values, size_t height, const Place& place) {
    if (open_.size() + height > kMaxDocumentDepth) Refuse(place, "this is nested over 100 deep");
    values_ += values;
    if (values_ > kMaxDocumentValues) {
      Refuse(place, "the file has over a million values, counting what its aliases stand for");
    }
  }

  std::string NameOfNext() const {
    if (open_.empty()) return "";
    const std::string& name = open_.back().name ? open_.back().name->text : open_.back().node.name;
    // Each element of a list has a copy, so a long name must not multiply.
    return open_.back().name ? name : name.substr(0, 64);
  }

  void Begin(Node::Kind kind, const YAML::Mark& mark, const std::string& tag,
             YAML::anchor_t anchor) {
    // People look for a member on the line of its name.
    const bool is_member = !open_.empty() && open_.back().name;
    const Place place = is_member ? open_.back().name->place : PlaceOf(mark);
    Count(1, 1, place);
    open_.push_back({{.kind = kind, .place = place, .name = NameOfNext(), .order = values_},
                     tag,
                     anchor,
                     values_ - 1});
  }

  void End() {
    Unfinished last = std::move(open_.back());
    open_.pop_back();
    for (const NodePtr& map : last.merged) {
      last.node.members.insert(map->members.begin(), map->members.end());
    }
    NodePtr node = std::make_shared<Node>(std::move(last.node));
    if (last.tag.size() > 1 && last.tag.starts_with('!')) node = LongForm(last.tag.substr(1), node);

    const Measured measured{node, values_ - last.values_before, last.height};
    if (last.anchor != YAML::NullAnchor) anchors_.insert_or_assign(last.anchor, measured);
    Attach(measured);
  }

  static NodePtr LongForm(const std::string& function, const NodePtr& argument) {
    const bool is_bare = function == "Ref" || function == "Condition";
    Node call{.kind = Node::Kind::kMap,
              .place = argument->place,
              .name = argument->name,
              .order = argument->order};
    call.members.emplace(is_bare ? function : "Fn::" + function, argument);
    return std::make_shared<Node>(std::move(call));
  }

  void Attach(const Measured& child) {
    if (open_.empty()) return SetRoot(child.node);
    Unfinished& parent = open_.back();
    parent.height = std::max(parent.height, child.height + 1);
    if (parent.node.kind == Node::Kind::kList) {
      parent.node.elements.push_back(child.node);
    } else if (parent.name) {
      AddMember(parent, *std::exchange(parent.name, nullptr), child.node);
    } else {
      parent.name = child.node;
    }
  }

  static void AddMember(Unfinished& map, const Node& name, const NodePtr& value) {
    if (name.text == "<<" && value->kind != Node::Kind::kText) {
      map.merged.push_back(value);
      map.merged.insert(map.merged.end(), value->elements.begin(), value->elements.end());
      return;
    }
    if (name.text.starts_with(kNoBreakSpace)) Refuse(name.place, kNoBreakSpaceAdvice);
    const auto [member, is_new] = map.node.members.emplace(name.text, value);
    if (is_new || HaveSameContent(member->second, value)) return;
    member->second = std::make_shared<Node>(Node{.kind = Node::Kind::kRepeated,
                                                 .place = name.place,
                                                 .text = name.text,
                                                 .name = name.text,
                                                 .order = name.order});
  }

  void SetRoot(const NodePtr& node) {
    if (node->kind == Node::Kind::kNothing) return;
    if (root_) Refuse(node->place, "a second document starts here. Give it a file of its own");
    root_ = node;
  }

  Place start_;
  std::string_view text_;
  int document_start_ = -1;
  std::vector<Unfinished> open_;
  std::map<YAML::anchor_t, Measured> anchors_;
  size_t values_ = 0;
  NodePtr root_;
};

// Tells the builder of JSON as yaml-cpp would, which is slower and misreads an emoji's escapes.
class JsonAsYaml : public JsonListener {
 public:
  JsonAsYaml(DocumentBuilder& builder, const std::vector<std::string_view>& skipped)
      : builder_(builder), skipped_(skipped) {}

  void Open(Type type) override {
    if (skip_depth_) {
      ++*skip_depth_;
    } else if (type == Type::kMap) {
      builder_.OnMapStart(mark_, "", YAML::NullAnchor, {});
    } else {
      builder_.OnSequenceStart(mark_, "", YAML::NullAnchor, {});
    }
  }
  void Close() override {
    if (!skip_depth_) return builder_.OnMapEnd();
    if (--*skip_depth_ == 0) skip_depth_.reset();
  }
  void Name(std::string_view name) override {
    if (skip_depth_) return;
    if (std::find(skipped_.begin(), skipped_.end(), name) == skipped_.end())
      return Scalar(Type::kString, name);
    skip_depth_ = 0;
  }
  void Scalar(Type type, std::string_view text) override {
    if (skip_depth_) {
      if (*skip_depth_ == 0) skip_depth_.reset();
    } else if (type == Type::kNull) {
      builder_.OnNull(mark_, YAML::NullAnchor);
    } else {
      builder_.OnScalar(mark_, type == Type::kString ? "!" : "?", YAML::NullAnchor,
                        std::string(text));
    }
  }
  void NextLine() override { ++mark_.line; }

 private:
  DocumentBuilder& builder_;
  const std::vector<std::string_view>& skipped_;
  YAML::Mark mark_;
  std::optional<int> skip_depth_;  // Set from a skipped member's name to the end of its value.
};

// Says what to do about yaml-cpp's complaint at that line.
std::string ExplainMistake(const std::string& yaml, int line, const std::string& complaint) {
  int number = 0;
  // A mistake is often noticed a line late.
  for (const absl::string_view text : absl::StrSplit(yaml, '\n')) {
    if (++number < line - 1) continue;
    if (number > line) break;
    if (absl::StrContains(text, kNoBreakSpace)) return kNoBreakSpaceAdvice;
    if (absl::StartsWith(text, "\t"))
      return "this is not YAML. YAML is indented with spaces, not tabs";
  }
  return "this is not YAML (" + complaint +
         "). Indent with spaces, close each bracket, and quote text that holds a colon or a brace";
}

// What yaml-cpp would misread. It takes a zero for a sign of UTF-16, and Ctrl-D for the end.
Status CheckIsYamlText(const std::string& yaml, const std::string& file) {
  if (const size_t at = yaml.find_first_of(std::string_view("\0\4", 2)); at != std::string::npos) {
    return FileFault(PlaceInText(file, yaml, at), "this holds a control character. Remove it");
  }
  const size_t fence = ("\n" + yaml).find("\n```");
  if (fence == std::string::npos) return {};
  return FileFault(PlaceInText(file, yaml, fence), "this is a Markdown fence. Remove it");
}

}  // namespace

std::string Place::ToString() const { return *file + ", line " + std::to_string(line); }

const Node* Node::Find(std::string_view member) const {
  const auto found = members.find(member);
  return found == members.end() || found->second->kind == Kind::kNothing ? nullptr
                                                                         : found->second.get();
}

Node::Refs Node::Children() const {
  Refs children;
  for (const auto& member : members) children.emplace_back(*member.second);
  std::stable_sort(children.begin(), children.end(),
                   [](const Node& left, const Node& right) { return left.order < right.order; });
  for (const NodePtr& element : elements) children.emplace_back(*element);
  return children;
}

NodePtr MakeNothing(const Place& place) { return std::make_shared<Node>(Node{.place = place}); }

NodePtr MakeText(const Place& place, std::string text) {
  return std::make_shared<Node>(Node{Node::Kind::kText, place, std::move(text)});
}

Error Fault(const Place& place, std::string_view what) {
  return FileFault(place.ToString(), Excerpt(what));
}

Error Unresolved(const Place& place, std::string_view what, std::string_view why,
                 std::string_view parameter) {
  Error error = Fault(place, "cannot resolve " + std::string(what) + ": " + std::string(why));
  if (!parameter.empty()) {
    error.message += ". Give it with --param " + Excerpt(parameter) + "=VALUE";
  }
  error.code = ErrorCode::kResourceNotFound;
  return error;
}

bool IsUnresolved(const Status& status) {
  return !status.ok() && status.error().code == ErrorCode::kResourceNotFound;
}

Result<NodePtr> ParseJson(std::string_view text, const Place& start,
                          const std::vector<std::string_view>& skipped) {
  DocumentBuilder builder(start, "");
  JsonAsYaml listener(builder, skipped);
  try {
    const std::optional<JsonBreak> broken = ReadJson(text, listener);
    if (!broken) return builder.root();
    const auto lines = std::count(text.begin(), text.begin() + broken->offset, '\n');
    return Fault({start.file, start.line + static_cast<int>(lines)}, broken->reason);
  } catch (const DocumentRefusal& refusal) {
    return Error{ErrorCode::kValidation, refusal.what()};
  }
}

Result<NodePtr> ParseDocument(std::string_view text, const std::string& file) {
  const Place start = Place::StartOf(file);
  if (text.size() > kMaxDocumentBytes)
    return Fault(start, "this is over 16 MiB, which is too long to read whole");
  const std::string yaml = absl::StrReplaceAll(std::string(text), {{"\r\n", "\n"}, {"\r", "\n"}});
  STATOR_TRY(CheckIsYamlText(yaml, file));
  // What starts as JSON and is not may still be YAML in braces.
  std::optional<Result<NodePtr>> as_json;
  if (TrimSpace(yaml).starts_with('{')) as_json = ParseJson(yaml, start);
  if (as_json && as_json->ok()) return *as_json;

  DocumentBuilder builder(start, yaml);
  std::istringstream lines(yaml);
  try {
    YAML::Parser parser(lines);
    while (parser.HandleNextDocument(builder)) {
    }
    return builder.root();
  } catch (const DocumentRefusal& refusal) {
    return Error{ErrorCode::kValidation, refusal.what()};
  } catch (const YAML::Exception& mistake) {
    if (as_json) return *as_json;
    const Place place = builder.PlaceOf(mistake.mark);
    return Fault(place, ExplainMistake(yaml, place.line, mistake.msg));
  }
}

}  // namespace stator::app::formats
