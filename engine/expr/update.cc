// An update never unpacks its item. The item's entries are sorted by name and the actions by path,
// so the new item is a merge of the two, written front to back:
//
//   old item   age: 41    name: "Ada"   tags: {a, b}
//   actions    ADD age 1                               SET town = "Lund"
//   new item   age: 42    name: "Ada"   tags: {a, b}   town: "Lund"
//
// What no action touches is copied as bytes. Actions that lead into a map or a list are merged with
// it in the same way. Since the old item never changes, every operand sees it as it was.

#include "engine/expr/update.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include "core/bytes.h"
#include "core/error_text.h"
#include "core/limits.h"
#include "core/measure.h"
#include "core/number.h"
#include "core/packed.h"
#include "core/packer.h"
#include "core/try.h"
#include "engine/expr/projection.h"

namespace stator::expr {
namespace {

class Rewriter {
 public:
  using Actions = std::span<const Action>;

  Rewriter(ValueView old_item, Arguments arguments, errors::ErrorText type_mismatch)
      : old_item_(old_item), arguments_(arguments), type_mismatch_(type_mismatch) {}

  // `actions` are disjoint and in document order.
  Result<Item> Rewrite(Actions actions);

 private:
  // In these three, all the actions' paths agree on their first `depth` steps.
  Status MergeEntries(ValueView map, Actions actions, size_t depth);
  Status MergeElements(ValueView list, Actions actions, size_t depth);
  // Writes what takes the place of `old`, which may be missing, at the step that all actions share.
  Status Replace(ValueView old, Actions actions, size_t depth);

  Status Add(ValueView old, ValueView addend);
  Status Delete(ValueView old, ValueView members, const Step& step);
  Status Set(const Node& operand);
  Status AppendElements(const Node& operand);
  Result<Number> Calculate(const Node& operand) const;

  // The operand that stands for `operand` once each if_not_exists has made its choice.
  const Node& Chosen(const Node& operand) const;
  Result<ValueView> Read(const Node& operand) const;
  Result<ValueView> ReadAs(Type type, const Node& operand) const;
  void Begin(const Step& step);
  Status CountGrowth(ValueView copied);

  ValueView old_item_;
  Arguments arguments_;
  errors::ErrorText type_mismatch_;
  Packer packer_;
  size_t growth_ = 0;
};

// A short expression can copy a large value hundreds of times. Packing at most triples a value's
// size, so once this much has been copied the item is too large, and there is no need to finish it.
constexpr size_t kMaxGrowthBytes = 4 * kMaxItemBytes;

// Removes and returns the leading actions that take the same step at `depth`.
Rewriter::Actions TakeRun(Rewriter::Actions& actions, size_t depth) {
  size_t count = 1;
  while (count < actions.size() && actions[count].path[depth] == actions[0].path[depth]) ++count;
  const Rewriter::Actions run = actions.first(count);
  actions = actions.subspan(count);
  return run;
}

// Removes and returns the leading packed entries whose names are lower than `name`.
std::string_view TakeEntriesBefore(std::string_view name, std::string_view& entries) {
  size_t size = 0;
  const char* at = entries.data();
  while (size < entries.size() && CompareBytes(ReadNamedValue(at).name, name) < 0) {
    size = at - entries.data();
  }
  return std::exchange(entries, entries.substr(size)).substr(0, size);
}

// Removes the first of the packed entries if it has this name, and returns its value.
ValueView TakeEntryNamed(std::string_view name, std::string_view& entries) {
  if (entries.empty()) return {};
  const char* at = entries.data();
  const NamedValue first = ReadNamedValue(at);
  if (!SameBytes(first.name, name)) return {};
  entries.remove_prefix(at - entries.data());
  return first.value;
}

// Calls `emit` for each member of the set `members` that the set `excluded` lacks.
template <typename Emit>
void ForEachMemberNotIn(ValueView members, ValueView excluded, const Emit& emit) {
  auto other = Elements(excluded).begin();
  for (const ValueView member : Elements(members)) {
    while (other != std::default_sentinel && Payload(*other) < Payload(member)) ++other;
    if (other == std::default_sentinel || *other != member) emit(member);
  }
}

Result<Item> Rewriter::Rewrite(Actions actions) {
  STATOR_TRY(MergeEntries(old_item_, actions, 0));
  return packer_.FinishSortedItem();
}

Status Rewriter::MergeEntries(ValueView map, Actions actions, size_t depth) {
  std::string_view rest = Payload(map);
  while (!actions.empty()) {
    const std::string_view name = actions[0].path[depth].name;
    packer_.AddEntries(TakeEntriesBefore(name, rest));
    STATOR_TRY(Replace(TakeEntryNamed(name, rest), TakeRun(actions, depth), depth));
  }
  packer_.AddEntries(rest);
  return {};
}

Status Rewriter::MergeElements(ValueView list, Actions actions, size_t depth) {
  size_t position = 0;
  for (const ValueView element : Elements(list)) {
    if (!actions.empty() && actions[0].path[depth].position == position) {
      STATOR_TRY(Replace(element, TakeRun(actions, depth), depth));
    } else {
      packer_.Add(element);
    }
    ++position;
  }
  // What is set past the end is appended, in order of position.
  while (!actions.empty()) STATOR_TRY(Replace({}, TakeRun(actions, depth), depth));
  return {};
}

Status Rewriter::Replace(ValueView old, Actions actions, size_t depth) {
  const Action& action = actions[0];
  const Step& step = action.path[depth];
  if (depth + 1 == action.path.size()) {
    if (action.verb == Verb::kRemove) return {};
    if (action.verb == Verb::kDelete) return Delete(old, action.operand.ValueIn(arguments_), step);
    Begin(step);
    return action.verb == Verb::kSet ? Set(action.operand)
                                     : Add(old, action.operand.ValueIn(arguments_));
  }

  const bool into_list = action.path[depth + 1].is_element;
  if (old.type() != (into_list ? Type::kList : Type::kMap)) return errors::kUpdatePathInvalid();
  Begin(step);
  const Packer::Container container = packer_.Open(old.type());
  STATOR_TRY(into_list ? MergeElements(old, actions, depth + 1)
                       : MergeEntries(old, actions, depth + 1));
  packer_.Close(container);
  return {};
}

Status Rewriter::Add(ValueView old, ValueView addend) {
  STATOR_TRY(CountGrowth(addend));
  if (!old.exists()) {
    packer_.Add(addend);
    return {};
  }
  if (old.type() != addend.type()) return type_mismatch_();
  if (old.type() == Type::kNumber) {
    STATOR_ASSIGN(const Number sum,
                  Number::FromPacked(Payload(old)).Plus(Number::FromPacked(Payload(addend))));
    packer_.AddNumber(sum);
    return {};
  }

  const auto add = [this](ValueView element) { packer_.Add(element); };
  const Packer::Container container = packer_.Open(old.type());
  for (const ValueView element : Elements(old)) add(element);
  // Only the legacy ADD takes a list, and it keeps repeats.
  ForEachMemberNotIn(addend, IsSet(old.type()) ? old : ValueView(), add);
  packer_.Close(container);
  return {};
}

Status Rewriter::Delete(ValueView old, ValueView members, const Step& step) {
  if (!old.exists()) return {};
  if (old.type() != members.type()) return type_mismatch_();
  // A set cannot be empty, so nothing is written until a member is found to stay.
  std::optional<Packer::Container> set;
  ForEachMemberNotIn(old, members, [&](ValueView member) {
    if (!set) {
      Begin(step);
      set = packer_.Open(old.type());
    }
    packer_.Add(member);
  });
  if (set) packer_.Close(*set);
  return {};
}

Status Rewriter::Set(const Node& operand) {
  const Node& chosen = Chosen(operand);
  if (chosen.op == Op::kListAppend) {
    const Packer::Container list = packer_.Open(Type::kList);
    STATOR_TRY(AppendElements(chosen));
    packer_.Close(list);
  } else if (chosen.op == Op::kPlus || chosen.op == Op::kMinus) {
    STATOR_ASSIGN(const Number number, Calculate(chosen));
    packer_.AddNumber(number);
  } else {
    STATOR_ASSIGN(const ValueView value, Read(chosen));
    STATOR_TRY(CountGrowth(value));
    packer_.Add(value);
  }
  return {};
}

Status Rewriter::AppendElements(const Node& operand) {
  const Node& chosen = Chosen(operand);
  if (chosen.op == Op::kListAppend) {
    STATOR_TRY(AppendElements(chosen.operands[0]));
    return AppendElements(chosen.operands[1]);
  }
  STATOR_ASSIGN(const ValueView list, ReadAs(Type::kList, chosen));
  STATOR_TRY(CountGrowth(list));
  for (const ValueView element : Elements(list)) packer_.Add(element);
  return {};
}

Result<Number> Rewriter::Calculate(const Node& operand) const {
  const Node& chosen = Chosen(operand);
  if (chosen.op != Op::kPlus && chosen.op != Op::kMinus) {
    STATOR_ASSIGN(const ValueView number, ReadAs(Type::kNumber, chosen));
    return Number::FromPacked(Payload(number));
  }
  STATOR_ASSIGN(const Number left, Calculate(chosen.operands[0]));
  STATOR_ASSIGN(const Number right, Calculate(chosen.operands[1]));
  return chosen.op == Op::kPlus ? left.Plus(right) : left.Minus(right);
}

const Node& Rewriter::Chosen(const Node& operand) const {
  if (operand.op != Op::kIfNotExists) return operand;
  const Node& tested = operand.operands[0];
  return Follow(tested.path, old_item_).exists() ? tested : Chosen(operand.operands[1]);
}

Result<ValueView> Rewriter::Read(const Node& operand) const {
  if (operand.op == Op::kValue) return operand.ValueIn(arguments_);
  if (operand.op != Op::kPath) return type_mismatch_();  // A list in a sum, or the reverse.
  const ValueView value = Follow(operand.path, old_item_);
  if (!value.exists()) return errors::kUpdateOperandMissing();
  return value;
}

Result<ValueView> Rewriter::ReadAs(Type type, const Node& operand) const {
  STATOR_ASSIGN(const ValueView value, Read(operand));
  if (value.type() != type) return type_mismatch_();
  return value;
}

void Rewriter::Begin(const Step& step) {
  if (!step.is_element) packer_.AddName(step.name);
}

Status Rewriter::CountGrowth(ValueView copied) {
  growth_ += Payload(copied).size();
  if (growth_ > kMaxGrowthBytes) return errors::kUpdateOutgrowsItem();
  return {};
}

// Adds up `size_of` each value in a tree.
template <typename SizeOf>
size_t SizeOfValues(const Node& node, Arguments arguments, const SizeOf& size_of) {
  size_t size = node.op == Op::kValue ? size_of(node.ValueIn(arguments)) : 0;
  for (const Node& operand : node.operands) size += SizeOfValues(operand, arguments, size_of);
  return size;
}

}  // namespace

Result<Update> Update::Of(std::vector<Action> actions, errors::ErrorText type_mismatch) {
  absl::InlinedVector<const Path*, 16> written;
  for (const Action& action : actions) written.push_back(&action.path);
  STATOR_TRY(CheckDisjoint({written.data(), written.size()}));

  std::sort(actions.begin(), actions.end(),
            [](const Action& left, const Action& right) { return left.path < right.path; });
  Update update;
  update.actions_ = std::move(actions);
  update.type_mismatch_ = type_mismatch;
  return update;
}

Result<Item> Update::Apply(ValueView old_item, Arguments arguments) const {
  STATOR_ASSIGN(Item item, Rewriter(old_item, arguments, type_mismatch_).Rewrite(actions_));
  STATOR_TRY(CheckValues(item));  // A value that was set deep down may now be nested too deep.
  return item;
}

bool Update::CarriesTooMuch(Arguments arguments) const {
  const auto exceeds = [&](const auto& size_of) {
    size_t size = 0;
    for (const Action& action : actions_) {
      if (action.verb == Verb::kRemove || action.verb == Verb::kDelete) continue;
      size += AttributeOf(action.path).size() + SizeOfValues(action.operand, arguments, size_of);
    }
    return size > kMaxItemBytes;
  };
  // Measuring walks a value, so a bound from its packed bytes comes first.
  return exceeds([](ValueView value) { return 2 * Payload(value).size() + 3; }) &&
         exceeds([](ValueView value) { return *MeasureValue(value, Wording::kOlder, 0); });
}

Item Update::Touched(ValueView item) const {
  Excerpt excerpt(item);
  for (const Action& action : actions_) excerpt.Add(action.path);
  return excerpt.Finish();
}

}  // namespace stator::expr
