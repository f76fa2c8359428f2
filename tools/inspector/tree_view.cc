// The B+tree screen: a partition's nodes, and what writes to a scratch fork do to them.

#include <absl/strings/str_format.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/blob.h"
#include "core/key_encoding.h"
#include "core/try.h"
#include "core/varint.h"
#include "engine/tooling/tooling.h"
#include "tools/inspector/errors.h"
#include "tools/inspector/views.h"
#include "tools/storage/step_text.h"
#include "wal/redo/record.h"

namespace stator::app::inspector {
namespace {

struct LevelTotals {
  int64_t nodes = 0;
  int64_t entries = 0;
};

void AddTotals(const Node& node, std::vector<LevelTotals>& totals) {
  ++totals[node.level()].nodes;
  totals[node.level()].entries += node.size();
  for (int i = 0; !node.is_leaf() && i < node.size(); ++i) AddTotals(*node.child(i), totals);
}

// By level, so the leaves come first.
std::vector<LevelTotals> TotalsByLevel(const BTree& tree) {
  if (tree.empty()) return {};
  std::vector<LevelTotals> totals(tree.root()->level() + 1);
  AddTotals(*tree.root(), totals);
  return totals;
}

// Whether this very node, and not just one like it, is in `tree`.
// If the node is there at all, it is on the way to each of its keys.
bool Holds(const BTree& tree, const Node& node) {
  const std::string key = node.entry(0).key();
  const Node* at = tree.root();
  while (at != nullptr && at->level() > node.level()) at = at->child(at->ChildFor(key));
  return at == &node;
}

// Whatever is below a shared node is shared too.
void AddUnshared(const Node& node, const BTree& other, int level, std::vector<int64_t>& sizes) {
  if (node.level() < level || Holds(other, node)) return;
  if (node.level() == level) return sizes.push_back(node.size());
  for (int i = 0; i < node.size(); ++i) AddUnshared(*node.child(i), other, level, sizes);
}

// The sizes, in key order, of the nodes at `level` that `tree` does not share with `other`.
std::vector<int64_t> UnsharedSizes(const BTree& tree, const BTree& other, int level) {
  std::vector<int64_t> sizes;
  if (!tree.empty()) AddUnshared(*tree.root(), other, level, sizes);
  return sizes;
}

// The child that a search for `key` takes at each level, from the root down.
std::vector<int64_t> PathTo(const BTree& tree, std::string_view key) {
  std::vector<int64_t> path;
  for (const Node* at = tree.root(); at != nullptr && !at->is_leaf();) {
    path.push_back(at->ChildFor(key));
    at = at->child(static_cast<int>(path.back()));
  }
  return path;
}

// A fork that lasts for one request, and one partition of it to watch. The page sends all its
// writes each time, so the server has nothing to keep, and a link repeats the whole experiment.
class ScratchFork {
 public:
  // If the question names no partition, it watches a large one. With a fanout, it watches a copy of
  // the partition that is built with nodes of that size, and that is given the same writes.
  static Result<ScratchFork> Open(const Look& look);

  // Calls PutItem or DeleteItem.
  Result<WriteTrace> Write(const ScratchWrite& write);
  // Where writes went in the watched partition, in order.
  std::vector<std::string> SortKeysWrittenBy(std::span<const WriteTrace> traces) const;

  // The table that holds the watched partition, and the index of it that does.
  const Table& table() const { return small_ ? *small_ : *forked_; }
  const Index& index() const;
  // Empty if the index has no partition and none was named.
  const Item& key_item() const { return key_item_; }
  PartitionKey key() const { return index().Hashed(key_); }
  // A copy of the partition as it is now.
  Partition CopyPartition() const { return index().CopyPartition(key()); }

 private:
  ScratchFork(Database fork, std::string index_name)
      : fork_(std::move(fork)), index_name_(std::move(index_name)) {}

  Status Rebuild(int64_t fanout);

  Database fork_;
  std::optional<Table> forked_;  // A copy of the table as the fork has it now.
  std::optional<Table> small_;
  std::string index_name_;
  Item key_item_;
  std::string key_;
};

constexpr int kSmallestFanout = 4;
constexpr int64_t kMostItemsToRebuild = 10'000;
constexpr int kPartitionsToChooseFrom = 1'000;

// The key of the partition with the tallest, fullest root among the index's first few.
Item LargePartitionOf(const Index& index) {
  const auto bulk = [](const Partition& partition) {
    const Node* root = partition.tree().root();
    return root != nullptr ? std::pair(root->level(), root->size()) : std::pair(0, 0);
  };
  const Partition* largest = nullptr;
  int seen = 0;
  for (int shard = 0; shard < index.shard_count(); ++shard) {
    index.WalkPartitions(shard, {}, [&](PartitionKey /*key*/, const Partition& partition) {
      if (largest == nullptr || bulk(partition) > bulk(*largest)) largest = &partition;
      return ++seen < kPartitionsToChooseFrom;
    });
  }
  return largest != nullptr ? PartitionKeyItem(index, *largest) : Item();
}

void Overwrite(Table& table, KeyView key, Item item) {
  Change change = table.Plan(key, table.primary().Find(key), std::move(item));
  table.Apply(change);
}

Result<ScratchFork> ScratchFork::Open(const Look& look) {
  const Question& question = look.question;
  ScratchFork scratch(UnobservedCopy(*look.database), question.index);
  scratch.forked_ = CopyOfTable(scratch.fork_, question.table);
  if (!scratch.forked_) return errors::kNoTableToInspect(question.table);
  STATOR_ASSIGN(const Index* index, look.IndexOf(*scratch.forked_));
  scratch.key_item_ = question.partition ? *question.partition : LargePartitionOf(*index);
  if (question.partition || !scratch.key_item_.empty()) {
    STATOR_ASSIGN(scratch.key_, PartitionKeyOf(*index, scratch.key_item_));
  }
  if (question.fanout) STATOR_TRY(scratch.Rebuild(*question.fanout));
  return scratch;
}

Status ScratchFork::Rebuild(int64_t fanout) {
  if (fanout < kSmallestFanout || fanout > Node::kDefaultFanout) {
    return errors::kBadFanout(kSmallestFanout, Node::kDefaultFanout);
  }
  const Partition stored = CopyPartition();
  if (CountItems(stored) > kMostItemsToRebuild) {
    return errors::kTooLargeToRebuild(kMostItemsToRebuild);
  }
  small_.emplace(forked_->definition(), Geometry{.fanout = static_cast<int>(fanout)});
  stored.Walk({}, Direction::kForward, [&](const Blob& entry) {
    const KeyView key = forked_->KeyOf(entry.view());
    Overwrite(*small_, key, forked_->primary().Find(key)->Share());
    return true;
  });
  return {};
}

Result<WriteTrace> ScratchFork::Write(const ScratchWrite& write) {
  const std::string name = forked_->definition().arn();
  Result<WriteTrace> trace = TraceWrite(fork_, [&] {
    return write.deletes ? fork_.DeleteItem({.table_name = name, .key = write.item}).status()
                         : fork_.PutItem({.table_name = name, .item = write.item}).status();
  });
  STATOR_TRY(trace.status());
  forked_ = CopyOfTable(fork_, name);
  if (small_)
    Overwrite(*small_, small_->KeyOf(write.item.view()), write.deletes ? Item() : write.item);
  return trace;
}

std::vector<std::string> ScratchFork::SortKeysWrittenBy(std::span<const WriteTrace> traces) const {
  std::vector<std::string> keys;
  for (const WriteTrace& trace : traces) {
    for (const EntryChange& entry : trace.entries) {
      for (const Item* key : {&entry.old_key, &entry.new_key}) {
        if (entry.index != index_name_ || key->empty()) continue;
        const Key place = index().KeyOf(key->view()).value();
        if (place.partition == key_) keys.emplace_back(place.sort);
      }
    }
  }
  return keys;
}

const Index& ScratchFork::index() const {
  return index_name_.empty() ? table().primary() : *table().FindIndex(index_name_);
}

struct Trees {
  const BTree& drawn;
  const BTree& before;  // Before the last step. What it does not hold, that step made.
  const BTree& other;   // The fork with which nodes may be shared.
  std::span<const KeyAttribute> order;  // What their keys are made of.
};

constexpr int kWidestRow = Node::kDefaultFanout;

struct DrawnNode {
  const Node* node;
  std::vector<int64_t> path;
  bool on_path;
};
using Row = std::vector<DrawnNode>;

Row RowBelow(const Row& row, int64_t wanted_child) {
  int width = 0;
  for (const DrawnNode& parent : row) width += parent.node->size();
  Row below;
  for (const DrawnNode& parent : row) {
    if (width > kWidestRow && !parent.on_path) continue;
    const int64_t taken = std::clamp<int64_t>(wanted_child, 0, parent.node->size() - 1);
    for (int i = 0; i < parent.node->size(); ++i) {
      below.push_back({parent.node->child(i), parent.path, parent.on_path && i == taken});
      below.back().path.push_back(i);
    }
  }
  return below;
}

std::string_view StateOf(const Node& node, const Trees& trees) {
  if (!Holds(trees.before, node)) return "written";
  return Holds(trees.other, node) ? "shared" : "own";
}

void DescribeNode(const DrawnNode& drawn, const Trees& trees, Answer& answer) {
  const Node& node = *drawn.node;
  answer.Counts("path", drawn.path);
  answer.Flag("onPath", drawn.on_path);
  answer.Text("state", StateOf(node, trees));
  answer.Count("capacity", node.capacity());
  answer.Hex("prefix", node.prefix());
  answer.Name("keys");
  answer.OpenArray();
  for (int i = 0; i < node.size(); ++i)
    answer.Attributes(DecodeKey(trees.order, node.entry(i).key()).view());
  answer.CloseArray();
}

// Writes "levels", from the root down. A level that is too wide to draw shows only the children of
// the node on `path`, so the answer stays small however large the tree is.
//
// Gives the leaf that `path` leads to, or null if the tree is empty. Where the path stops short or
// strays, it takes the nearest child.
const Node* DrawTree(const Trees& trees, std::span<const int64_t> path, Answer& answer) {
  const std::vector<LevelTotals> totals = TotalsByLevel(trees.drawn);
  std::vector<Row> rows;
  if (!trees.drawn.empty()) rows.push_back({{trees.drawn.root(), {}, true}});
  for (size_t depth = 0; rows.size() < totals.size(); ++depth) {
    rows.push_back(RowBelow(rows.back(), depth < path.size() ? path[depth] : 0));
  }

  const Node* last_on_path = nullptr;
  answer.List("levels", rows, [&](const Row& row) {
    const int level = row.front().node->level();
    answer.Count("nodes", totals[level].nodes);
    answer.Count("entries", totals[level].entries);
    answer.Count("unshared", std::ssize(UnsharedSizes(trees.drawn, trees.other, level)));
    answer.List("drawn", row, [&](const DrawnNode& drawn) {
      if (drawn.on_path) last_on_path = drawn.node;
      DescribeNode(drawn, trees, answer);
    });
  });
  return last_on_path;
}

constexpr size_t kPartBytesShown = 96;

struct RecordPart {
  std::string_view kind;
  std::string_view name;
  std::string_view bytes;
};

struct ToldStep {
  std::string text;
  std::vector<RecordPart> parts;
};

// Cuts the step at `at` into the fields of wal/redo/record.h, and moves `at` past it.
std::vector<RecordPart> PartsOfStep(const Step& step, const char*& at) {
  std::vector<RecordPart> parts;
  const char* start = at;
  const auto end_part = [&](std::string_view kind, std::string_view name) {
    parts.push_back({kind, name, {std::exchange(start, at), at}});
  };
  ++at;
  end_part("action", step.action == Step::Action::kPut ? "put" : "delete");
  end_part("table", ReadSized(at));
  ReadVarint(at);
  end_part("length", "");
  while (at != step.body.data() + step.body.size()) end_part("attribute", ReadNamedValue(at).name);
  return parts;
}

Result<std::vector<ToldStep>> StepsOf(std::string_view record) {
  std::vector<ToldStep> steps;
  const char* at = record.data();
  STATOR_TRY(ForEachStep(record, [&](const Step& step) -> Status {
    STATOR_ASSIGN(std::string text, DescribeStep(step, /*in_full=*/false));
    steps.push_back({std::move(text), PartsOfStep(step, at)});
    return {};
  }));
  return steps;
}

int HeightOf(const BTree& tree) { return tree.empty() ? 0 : tree.root()->level() + 1; }

// Writes "write": what some writes did to the tree's nodes, to the indexes and to the log.
Status TellWrites(std::span<const WriteTrace> traces, const BTree& before, const BTree& after,
                  Answer& answer) {
  std::vector<EntryChange> entries;
  std::vector<ToldStep> steps;
  for (const WriteTrace& trace : traces) {
    entries.insert(entries.end(), trace.entries.begin(), trace.entries.end());
    STATOR_ASSIGN(const std::vector<ToldStep> more, StepsOf(trace.record));
    steps.insert(steps.end(), more.begin(), more.end());
  }
  answer.Name("write");
  answer.OpenObject();

  std::vector<int> levels(std::max(HeightOf(before), HeightOf(after)));
  std::iota(levels.begin(), levels.end(), 0);
  answer.List("levels", levels, [&](int level) {
    answer.Counts("gone", UnsharedSizes(before, after, level));
    answer.Counts("made", UnsharedSizes(after, before, level));
  });
  answer.List("entries", entries, [&](const EntryChange& entry) {
    answer.Text("index", entry.index);
    if (!entry.old_key.empty()) answer.Typed("removed", entry.old_key.view());
    if (!entry.new_key.empty()) answer.Typed("added", entry.new_key.view());
  });
  answer.List("record", steps, [&](const ToldStep& step) {
    answer.Text("text", step.text);
    answer.List("parts", step.parts, [&](const RecordPart& part) {
      answer.Text("kind", part.kind);
      answer.Text("name", part.name);
      answer.Hex("hex", part.bytes.substr(0, kPartBytesShown));
      answer.Count("size", std::ssize(part.bytes));
    });
  });
  answer.CloseObject();
  return {};
}

constexpr size_t kMostScratchWrites = 200;

// The same partition in the database that the question sets beside this one. If that has no such
// table or index, it shares nothing.
Result<Partition> PartitionBeside(const Look& look, const std::string& name, PartitionKey key) {
  STATOR_ASSIGN(const auto other, FindDatabase(look.subjects, name));
  const Result<Table> table = look.CopyTableOf(*other);
  if (!table.ok()) return Partition();
  const Result<const Index*> index = look.IndexOf(*table);
  return index.ok() ? (*index)->CopyPartition(key) : Partition();
}

// The keys of some entries, and the table's whole item for the last, as a model for a new one.
void DescribeEntries(const ScratchFork& scratch, const std::vector<const Blob*>& entries,
                     const std::vector<std::string>& written, const std::optional<KeyRange>& sought,
                     Answer& answer) {
  const Index& index = scratch.index();
  const Blob* model = entries.empty() ? nullptr : entries.back();
  answer.List("entries", entries, [&](const Blob* entry) {
    const std::string key(index.KeyOf(entry->view()).value().sort);
    const bool is_written = std::find(written.begin(), written.end(), key) != written.end();
    if (is_written) model = entry;
    answer.Typed("key", index.layout().KeyItem(*entry).view());
    answer.Count("bytes", static_cast<int64_t>(index.layout().ProjectedBytes(*entry)));
    answer.Flag("written", is_written);
    answer.Flag("found", sought && sought->Contains(key));
  });
  if (model == nullptr) return;
  const Table& table = scratch.table();
  answer.Typed("model", table.primary().Find(table.KeyOf(model->view()))->view());
}

// A partition of one item has no leaf.
std::vector<const Blob*> ItemsOfLeaf(const Partition& partition, const Node* leaf) {
  std::vector<const Blob*> items;
  KeyRange range;
  if (leaf != nullptr) {
    range = {leaf->entry(0).key(), KeyAfter(leaf->entry(leaf->size() - 1).key())};
  }
  partition.Walk(range, Direction::kForward, [&](const Blob& item) {
    items.push_back(&item);
    return true;
  });
  return items;
}

// The entries whose first sort attribute is the one that the question seeks, if it seeks one.
Result<std::optional<KeyRange>> RangeSought(const Question& question, const IndexLayout& layout) {
  if (!question.from || layout.sort_count == 0) return std::optional<KeyRange>();
  STATOR_ASSIGN(const auto values, KeyValues(layout.sort_attributes().first(1), *question.from));
  return std::optional(layout.SortRange(values, SortTest::kEqual));
}

// Or where it would be.
std::string FirstKeyIn(const BTree& tree, const KeyRange& range) {
  const Cursor cursor(tree, range, Direction::kForward);
  return cursor.done() ? range.low : cursor.key();
}

}  // namespace

int64_t CountItems(const Partition& partition) {
  if (partition.tree().empty()) return partition.empty() ? 0 : 1;
  return TotalsByLevel(partition.tree()).front().entries;
}

Status ShowTree(const Look& look, Answer& answer) {
  const Question& question = look.question;
  if (question.writes.size() > kMostScratchWrites) {
    return errors::kTooManyScratchWrites(kMostScratchWrites);
  }
  STATOR_ASSIGN(ScratchFork scratch, ScratchFork::Open(look));
  Partition other = scratch.CopyPartition();
  if (question.beside) {
    STATOR_ASSIGN(other, PartitionBeside(look, *question.beside, scratch.key()));
  }

  // Holding on to each state makes the next step copy its paths, which shows what it touched.
  Partition before = scratch.CopyPartition();
  std::vector<WriteTrace> last_step;
  for (const ScratchWrite& write : question.writes) {
    if (!write.continues) {
      before = scratch.CopyPartition();
      last_step.clear();
    }
    STATOR_ASSIGN(WriteTrace trace, scratch.Write(write));
    last_step.push_back(std::move(trace));
  }
  const Partition after = scratch.CopyPartition();
  const std::vector<std::string> written = scratch.SortKeysWrittenBy(last_step);
  const IndexLayout& layout = scratch.index().layout();
  const std::span<const KeyAttribute> order = std::span(layout.key).subspan(layout.partition_count);
  STATOR_ASSIGN(const std::optional<KeyRange> sought, RangeSought(question, layout));

  if (!scratch.key_item().empty()) answer.Typed("partition", scratch.key_item().view());
  answer.Text("hash", absl::StrFormat("%016x", scratch.key().hash));
  answer.Count("shard", scratch.index().ShardOf(scratch.key().hash));
  answer.Count("items", CountItems(after));
  answer.Count("fanout", scratch.index().geometry().fanout);
  answer.Count("fewest", BTree::MinEntries(scratch.index().geometry().fanout));
  answer.Count("storedFanout", Node::kDefaultFanout);

  answer.KeyAttributes("order", order);

  std::string shown_key = written.empty() ? "" : written.back();
  if (sought) shown_key = FirstKeyIn(after.tree(), *sought);
  const std::vector<int64_t> path = question.path.value_or(PathTo(after.tree(), shown_key));
  const Node* leaf = DrawTree({after.tree(), before.tree(), other.tree(), order}, path, answer);
  DescribeEntries(scratch, ItemsOfLeaf(after, leaf), written, sought, answer);
  if (question.writes.empty()) return {};
  return TellWrites(last_step, before.tree(), after.tree(), answer);
}

}  // namespace stator::app::inspector
