#pragma once

// The tree of a JSON or YAML file that is read whole: a schema, a manifest, a workload or a
// mapping.

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/shown_text.h"
#include "stator/error.h"

namespace stator::app::formats {

struct Place {
  static Place StartOf(const std::string& file) { return {std::make_shared<std::string>(file), 1}; }

  std::shared_ptr<const std::string> file{};
  int line{};

  // "template.yaml, line 12"
  std::string ToString() const;
};

struct Node;
// A YAML alias or a variable shares the node that it stands for.
using NodePtr = std::shared_ptr<const Node>;

// A value of a JSON or YAML document. Numbers and booleans are text, as CloudFormation has them.
struct Node {
  enum class Kind {
    kNothing,
    kText,
    kList,
    kMap,
    kRepeated,  // A member with two different values. It is a fault only if it is needed.
  };

  using Refs = std::vector<std::reference_wrapper<const Node>>;

  // A map's member, unless it is absent or empty.
  const Node* Find(std::string_view member) const;
  // A list's elements, or a map's members in the order in which they are written.
  Refs Children() const;

  Kind kind{};
  Place place{};
  std::string text{};
  std::vector<NodePtr> elements{};
  std::map<std::string, NodePtr, std::less<>> members{};
  std::string name{};  // Its name in the map that holds it. A list's elements have the list's.
  size_t order{};      // It rises through the file.
  bool is_quoted = false;
  std::string after{};  // For YAML text without quotes, what follows on its line if a # does.
};

NodePtr MakeNothing(const Place& place);
NodePtr MakeText(const Place& place, std::string text);

// The file is wrong.
Error Fault(const Place& place, std::string_view what);
// The file may be right, but `what` is known only to a deployment. Whoever can do without the
// value tells this from a fault by IsUnresolved. The user can supply it as `parameter`, if any.
Error Unresolved(const Place& place, std::string_view what, std::string_view why,
                 std::string_view parameter = {});
bool IsUnresolved(const Status& status);

// Parses JSON or YAML. A short tag becomes its long form: `!Sub x` is {"Fn::Sub": "x"}.
// The result is bounded in depth and size, even with every alias written out.
Result<NodePtr> ParseDocument(std::string_view text, const std::string& file);

// Parses JSON alone, which starts at `start`. Members with the `skipped` names are left out, and do
// not count towards the bounds.
Result<NodePtr> ParseJson(std::string_view text, const Place& start,
                          const std::vector<std::string_view>& skipped = {});

}  // namespace stator::app::formats
