#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stator/control.h"
#include "stator/error.h"
#include "tools/formats/document.h"

namespace stator::app::formats {

// Gives the value that a node stands for. The children of that value are still as written.
// This one knows no variables or functions, so each node stands for itself.
class Resolver {
 public:
  static Resolver& Literal();

  virtual ~Resolver() = default;
  virtual Result<NodePtr> Resolve(const NodePtr& node);
};

// A value in a document, resolved only when it is reached. So what no table needs is never
// looked at, and cannot fail.
//
// A failure on the way to a field is kept until the field is read, so that lookups chain:
//
//   STATOR_ASSIGN(const int64_t units, table["Throughput"]["ReadCapacityUnits"].Integer());
class Field {
 public:
  using Words = std::vector<std::string>;

  // The root of a file in a format of our own: a workload, a mapping or prices. Messages call it
  // `name`, and give the advice `if_empty` for a file that has nothing.
  static Result<Field> ParseOwnFormat(std::string_view text, const std::string& file,
                                      const std::string& name, std::string_view if_empty);

  // `name` is what messages call it.
  Field(Resolver& resolver, const NodePtr& written, std::string name);
  // One that has no variables or functions.
  explicit Field(const NodePtr& written, std::string name = "the file")
      : Field(Resolver::Literal(), written, std::move(name)) {}

  // A map's member. It is absent if this is.
  Field operator[](std::string_view member) const;
  // One that must be there. The example shows its value.
  Field Need(std::string_view member, std::string_view example) const;
  // Whether this is a map, in which that member has a value.
  bool Has(std::string_view member) const {
    return is(Node::Kind::kMap) && (*this)[member].exists();
  }
  // This, unless it is absent.
  Field Or(const Field& other) const { return exists() ? *this : other; }

  // A field in this place that does not exist.
  Field Absent() const { return {*resolver_, MakeNothing(place_), name_, place_}; }

  // False for null and AWS::NoValue too. True for a failure, which reading then gives.
  bool exists() const { return !node_.ok() || (*node_)->kind != Node::Kind::kNothing; }
  bool is(Node::Kind kind) const { return node_.ok() && (*node_)->kind == kind; }
  const Result<NodePtr>& node() const { return node_; }
  const std::string& name() const { return name_; }
  // Where it is written or, if it is absent, where its owner is.
  const Place& place() const { return place_; }

  // Here and below, an absent field is a mistake unless there is an `if_absent`.
  Result<std::string> Text(std::optional<std::string> if_absent = {}) const;
  Result<int64_t> Integer() const;
  Result<bool> Bool(std::optional<bool> if_absent = {}) const;
  // Those elements of a list that exist. An absent list has none.
  Result<std::vector<Field>> Elements() const;
  // A map's names, in the order of their lines. An absent map has none.
  Result<Words> Names() const;

  // People write our own formats by hand. So these take units, and their errors say what to write.

  // Checks that this is a map whose entries are all among `names`.
  Status AllowNames(const Words& names) const;
  // And that none is empty, which would pass for its default.
  Status Allow(const Words& names) const;
  // Of a map that has some, with names of the user's choosing.
  Result<std::vector<Field>> Entries() const;
  // A list's elements. Anything else is a list of one.
  std::vector<Field> OneOrMore() const;
  // Text that is not empty, with spaces for its line breaks.
  Result<std::string> Line(std::optional<std::string> if_absent = {}) const;
  // The place of the text among `choices`.
  Result<size_t> Choice(const Words& choices) const;
  Result<double> Number(double least, double most, std::optional<double> if_absent = {}) const;
  Result<int64_t> Count(int64_t least, int64_t most, std::optional<int64_t> if_absent = {}) const;
  // "400", "400B" or "1.5KB".
  Result<int64_t> Bytes(int64_t most, std::optional<int64_t> if_absent = {}) const;
  // "90s", "20m" or "1.5h".
  Result<Seconds> Duration(Seconds least, std::optional<Seconds> if_absent = {}) const;

  // "template.yaml, line 12: KeyType is missing"
  Error Fault(std::string_view what) const { return Refusal(name_ + " " + std::string(what)); }
  // The same, without the name.
  Error Refusal(std::string_view sentence) const { return formats::Fault(place_, sentence); }

 private:
  Field(Resolver& resolver, Result<NodePtr> node, std::string name, Place place)
      : resolver_(&resolver),
        node_(std::move(node)),
        name_(std::move(name)),
        place_(std::move(place)) {}

  Status Expect(Node::Kind kind) const;
  std::vector<Field> Children() const;
  // "`rate` is `fast`", and then the advice.
  Error Unfit(std::string_view advice) const;

  Resolver* resolver_;
  Result<NodePtr> node_;
  std::string name_;
  Place place_;
};

// The choice that differs from `word` by the fewest letters, if that is at most two.
std::optional<std::string> LikelyMeant(std::string_view word, const Field::Words& choices);

}  // namespace stator::app::formats
