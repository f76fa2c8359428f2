#include <algorithm>
#include <map>
#include <set>

#include "core/blob.h"
#include "core/key_encoding.h"
#include "core/try.h"
#include "engine/tooling/tooling.h"
#include "tools/inspector/errors.h"
#include "tools/inspector/views.h"
#include "tools/map/table_map.h"

namespace stator::app::inspector {
namespace {

std::string_view KindName(IndexKind kind) {
  if (kind == IndexKind::kPrimary) return "table";
  return kind == IndexKind::kLocal ? "local" : "global";
}

void DescribeIndex(const Index& index, Answer& answer) {
  const IndexLayout& layout = index.layout();
  answer.Text("name", layout.name);
  answer.Text("kind", KindName(layout.kind));
  answer.KeyAttributes("partition", layout.partition_attributes());
  answer.KeyAttributes("sort", layout.sort_attributes());
  if (layout.projected) answer.Texts("projected", *layout.projected);
  answer.Count("items", index.totals().items);
  answer.Count("bytes", index.totals().bytes);
}

// A page ends with the partition or the item that reaches one of these.
constexpr size_t kItemsOnPage = 100;
constexpr size_t kBytesOnPage = size_t{1} << 20;
// Among other partitions, one shows only its first items.
constexpr size_t kItemsInPreview = 20;

struct ShownPartition {
  PartitionKey key;
  const Partition* partition;
  std::vector<const Blob*> items{};
};

class ItemsPage {
 public:
  explicit ItemsPage(const Index& index) : index_(index) {}

  // In a Scan's order, from the partition that follows `after`.
  void ReadPartitions(const std::optional<PartitionKey>& after) {
    for (int shard = after ? index_.ShardOf(after->hash) : 0;
         shard < index_.shard_count() && !next_; ++shard) {
      const PartitionKey first =
          after && shard == index_.ShardOf(after->hash) ? *after : PartitionKey{};
      index_.WalkPartitions(shard, first, [&](PartitionKey key, const Partition& partition) {
        if (key == after) return true;
        if (items_ >= kItemsOnPage || bytes_ >= kBytesOnPage) {
          next_ = PartitionKeyItem(index_, *shown_.back().partition);
          return false;
        }
        Add({key, &partition}, {}, Direction::kForward, kItemsInPreview);
        return true;
      });
    }
  }

  void ReadPartition(PartitionKey key, const KeyRange& range, Direction direction) {
    const Partition* partition = index_.FindPartition(key);
    if (partition == nullptr || Add({key, partition}, range, direction, kItemsOnPage)) return;
    next_ = index_.layout().KeyItem(*shown_.back().items.back());
  }

  void Write(Answer& answer) const {
    answer.List("partitions", shown_, [&](const ShownPartition& shown) {
      answer.Typed("key", PartitionKeyItem(index_, *shown.partition).view());
      answer.Count("shard", index_.ShardOf(shown.key.hash));
      answer.Count("count", CountItems(*shown.partition));
      answer.List("items", shown.items, [&](const Blob* item) {
        const Item projected = index_.layout().Project(*item);
        answer.Typed("item", projected.view());
        answer.Count("bytes", static_cast<int64_t>(projected.size_bytes()));
      });
    });
    if (next_) answer.Typed("next", next_->view());
  }

 private:
  // Takes at least one item, if the range has any. False if it left some out.
  bool Add(ShownPartition partition, const KeyRange& range, Direction direction, size_t most) {
    ShownPartition& shown = shown_.emplace_back(std::move(partition));
    return shown.partition->Walk(range, direction, [&](const Blob& item) {
      if (shown.items.size() == most || bytes_ >= kBytesOnPage) return false;
      shown.items.push_back(&item);
      ++items_;
      bytes_ += item.size_bytes();
      return true;
    });
  }

  const Index& index_;
  std::vector<ShownPartition> shown_;
  size_t items_ = 0;
  size_t bytes_ = 0;
  std::optional<Item> next_;  // The `after` of the next page, if there is one.
};

Result<KeyRange> RangeAskedFor(const Question& question, const Index& index, Direction direction) {
  KeyRange range;
  if (question.from && index.layout().sort_count > 0) {
    STATOR_ASSIGN(const auto from,
                  KeyValues(index.layout().sort_attributes().first(1), *question.from));
    range = index.layout().SortRange(
        from, question.backward ? SortTest::kLessOrEqual : SortTest::kGreaterOrEqual);
  }
  if (!question.after) return range;
  const std::optional<Key> after = index.KeyOf(question.after->view());
  if (!after) return errors::kNotAPlaceInIndex();
  return RangeAfter(std::move(range), after->sort, direction);
}

}  // namespace

Status ShowTables(const Look& look, Answer& answer) {
  const std::vector<std::string> names = look.subjects.names();
  answer.Texts("databases", names);
  std::set<std::string> unmade;
  for (const Refusals::Entry& refusal : look.subjects.refusals.NewestFirst()) {
    if (!std::binary_search(names.begin(), names.end(), refusal.database))
      unmade.insert(refusal.database);
  }
  answer.Texts("unmade", unmade);
  if (const auto parent = look.subjects.parent_of(look.question.database))
    answer.Text("parent", *parent);
  const Snapshot snapshot = SnapshotOf(*look.database);
  std::vector<const Table*> tables;
  std::map<std::string_view, int> uses_of_name;
  for (const auto& [name, table] : snapshot.tables()) {
    if (IsHiddenTable(name) || table.definition().is_remnant()) continue;
    tables.push_back(&table);
    ++uses_of_name[table.definition().description.table_name];
  }
  answer.List("tables", tables, [&](const Table* table) {
    // Tables of one name in several regions are told apart, and asked for, by their ARNs.
    const TableDescription& about = table->definition().description;
    answer.Text("name", uses_of_name[about.table_name] > 1 ? about.table_arn : about.table_name);
    const auto shown = table->all_indexes().first(1 + table->secondary_indexes().size());
    answer.List("indexes", shown, [&](const Index& index) { DescribeIndex(index, answer); });
  });
  return {};
}

Status ShowItems(const Look& look, Answer& answer) {
  const Question& question = look.question;
  STATOR_ASSIGN(const Table table, look.CopyTable());
  STATOR_ASSIGN(const Index* index, look.IndexOf(table));
  ItemsPage page(*index);
  std::string key;
  if (question.partition) {
    const Direction direction = question.backward ? Direction::kBackward : Direction::kForward;
    STATOR_ASSIGN(key, PartitionKeyOf(*index, *question.partition));
    STATOR_ASSIGN(const KeyRange range, RangeAskedFor(question, *index, direction));
    page.ReadPartition(index->Hashed(key), range, direction);
  } else if (question.after) {
    STATOR_ASSIGN(key, PartitionKeyOf(*index, *question.after));
    page.ReadPartitions(index->Hashed(key));
  } else {
    page.ReadPartitions(std::nullopt);
  }
  page.Write(answer);
  return {};
}

Status ShowChanges(const Look& look, Answer& answer) {
  STATOR_ASSIGN(const auto other, FindDatabase(look.subjects, look.question.beside.value_or("")));
  Database before = UnobservedCopy(*other);
  Database after = UnobservedCopy(*look.database);
  const std::vector<ItemDifference> all = Diff(before, after);
  const auto first = all.begin() + std::clamp<int64_t>(look.question.skip, 0, std::ssize(all));
  auto end = first;
  for (size_t bytes = 0;
       end != all.end() && end - first < int64_t{kItemsOnPage} && bytes < kBytesOnPage; ++end) {
    bytes +=
        end->old_item.value_or(Item()).size_bytes() + end->new_item.value_or(Item()).size_bytes();
  }
  answer.Count("count", std::ssize(all));
  answer.List("changes", std::span(first, end), [&](const ItemDifference& change) {
    answer.Text("table", change.table_name);
    answer.Typed("key", change.key.view());
    if (change.old_item) answer.Typed("before", change.old_item->view());
    if (change.new_item) answer.Typed("after", change.new_item->view());
  });
  return {};
}

Status ShowEntities(const Look& look, Answer& answer) {
  constexpr int64_t kEnoughItems = 100'000;
  STATOR_ASSIGN(
      const map::TableMap found,
      map::MapTable(*look.database, {.table = look.question.table, .enough_items = kEnoughItems}));
  answer.Text("map", map::JsonReport(found));
  return {};
}

}  // namespace stator::app::inspector
