// The stages of docs/course/2-indexes.md.

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "core/limits.h"
#include "engine/ops/table_definition.h"
#include "index/check.h"
#include "tests/course/stages.h"
#include "tests/wal/simulated_file.h"

namespace stator::course {
namespace indexes {
namespace {

using namespace std::string_literals;  // NOLINT(google-build-using-namespace)

TableDefinition Orders(bool with_global_indexes = true) {
  TableDefinition definition;
  TableDescription& table = definition.description;
  table.table_name = "Orders";
  table.attribute_definitions = {{"who"}, {"day"}, {"stage"}, {"van"}, {"due"}};
  table.key_schema = {{"who"}, {"day", KeyType::kRange}};
  const KeySchemaElement due{"due", KeyType::kRange};
  table.local_secondary_indexes = {{"by_due", {{"who"}, due}, {ProjectionType::kKeysOnly}}};
  if (!with_global_indexes) return definition;
  table.global_secondary_indexes = {
      {"by_stage", {{"stage"}, due}, {ProjectionType::kInclude, {{"total"}}}},
      {"by_van", {{"van"}}, {ProjectionType::kAll}}};
  return definition;
}

// Ada's order of Monday, with more attributes.
Item Order(std::vector<Attribute> attributes) {
  attributes.insert(attributes.end(), {{"who", "ada"}, {"day", "mon"}});
  return Item(attributes);
}

std::string Text(const Item& item) {
  std::ostringstream text;
  text << item;
  return item.empty() ? "nothing" : text.str();
}

// What an index must store for an item, worked out with none of the student's code.
Item RightEntry(const Index& index, const Item& item) {
  for (const KeyAttribute& attribute : index.layout().key) {
    if (Payload(item[attribute.name]).empty()) return {};
  }
  return index.layout().name == "by_stage" ? index.layout().Project(*Blob::Of(item)) : item;
}

void ExpectKey(const Index& index, const Item& item, const std::optional<std::string>& expected) {
  const IndexLayout& layout = index.layout();
  NewScene("EncodeKey, with partition_count ", layout.partition_count, " and sort_count ",
           layout.sort_count, ", for these key attributes, which are all strings:");
  for (const KeyAttribute& attribute : layout.key) Tell("  ", attribute.name);
  Tell("The item is ", Printable(Text(item)));
  std::string partition;
  std::string sort;
  const bool is_in = layout.EncodeKey(item.view(), partition, sort);
  const std::string key = is_in ? Printable(partition + " / " + sort) : "false";
  const std::string right = expected ? Printable(*expected) : "false";
  Require(key == right, "it gave ", key, "\n  and must give ", right, " (partition / sort)");
}

void Keys() {
  const Table table(Orders(), {});
  const Index& by_stage = *table.FindIndex("by_stage");
  const Item order = Order({{"stage", "open"}, {"due", "fri"}, {"van", "v1"}});
  ExpectKey(table.primary(), order, "ada / mon");
  ExpectKey(*table.FindIndex("by_van"), order, "v1 / ada\0\1mon"s);
  ExpectKey(*table.FindIndex("by_due"), order, "ada / fri\0\1mon"s);
  ExpectKey(by_stage, order, "open / fri\0\1ada\0\1mon"s);
  ExpectKey(by_stage, Order({{"stage", "open"}, {"due", "f\0"s}}), "open / f\0\xFF\0\1ada\0\1mon"s);
  ExpectKey(by_stage, Order({{"stage", "open"}}), std::nullopt);
  ExpectKey(by_stage, Order({{"stage", 7}, {"due", "fri"}}), std::nullopt);
  ExpectKey(by_stage, Order({{"stage", "open"}, {"due", ""}}), std::nullopt);

  const std::string stage(kMaxPartitionKeyBytes, 's');
  const std::string due(kMaxSortKeyBytes, 'd');
  ExpectKey(by_stage, {{"stage", stage}, {"due", due}, {"who", stage}, {"day", "mon"}},
            stage + " / " + due + "\0\1"s + stage + "\0\1mon"s);
  ExpectKey(by_stage, Order({{"stage", stage + "s"}, {"due", due}}), std::nullopt);
  ExpectKey(by_stage, Order({{"stage", stage}, {"due", due + "d"}}), std::nullopt);

  IndexLayout pair = by_stage.layout();
  pair.partition_count = 2;
  pair.sort_count = 0;
  ExpectKey(Index(pair, {}), order, "open\0\1fri / ada\0\1mon"s);
}

std::string KindOf(const IndexChange& step) {
  if (!step.old_key) return step.new_key ? "enters" : "has a step with no keys";
  if (!step.new_key) return "leaves";
  return step.old_key == step.new_key ? "is replaced" : "moves";
}

// `expected` says what the item does in each index that has a step.
void ExpectPlan(const Item& before, const Item& after,
                const std::map<std::string, std::string>& expected) {
  NewScene("Plan a write\n  from ", Text(before), "\n  to   ", Text(after));
  Table table(Orders(), {});
  const Item& either = after.empty() ? before : after;
  const Change change = table.Plan(table.KeyOf(either.view()), Blob::Of(before), after);
  std::map<std::string, std::string> planned;
  for (const IndexChange& step : change.index_changes) {
    const std::string& name = step.index->layout().name;
    Tell("In ", name, " the entry ", KindOf(step), ". To store: ", Text(step.entry));
    Require(planned.emplace(name, KindOf(step)).second, "an index must have at most one step");
    Require(expected.contains(name), "nothing changes in ", name, ", so it must have no step");
    Require(planned[name] == expected.at(name), "it should be that the entry ", expected.at(name));
    Require(!step.old_key || step.old_key == step.index->KeyOf(before.view()), "old_key is wrong");
    Require(!step.new_key || step.new_key == step.index->KeyOf(after.view()), "new_key is wrong");
    const Item entry = RightEntry(*step.index, after);
    Require(step.entry == entry, name, " must store ", Text(entry));
    Require(Blob::Of(entry) != Blob::Of(after) || Blob::Of(step.entry) == Blob::Of(after), name,
            " must share the table's own blob, and not hold a copy");
  }
  for (const auto& [name, kind] : expected) {
    Require(planned.contains(name), "there is no step for ", name, ", where the entry ", kind);
  }
}

void Plans() {
  const Item open = Order({{"stage", "open"}, {"due", "fri"}});
  const Item sent = Order({{"stage", "sent"}, {"due", "fri"}, {"van", "v1"}});
  ExpectPlan({}, Order({}), {});
  ExpectPlan({}, open, {{"by_due", "enters"}, {"by_stage", "enters"}});
  ExpectPlan(open, Order({{"stage", "open"}, {"due", "fri"}, {"note", "ring"}}),
             {{"by_due", "is replaced"}});
  ExpectPlan(open, Order({{"stage", "open"}, {"due", "fri"}, {"total", 5}, {"note", "ring"}}),
             {{"by_due", "is replaced"}, {"by_stage", "is replaced"}});
  ExpectPlan(open, sent, {{"by_due", "is replaced"}, {"by_stage", "moves"}, {"by_van", "enters"}});
  ExpectPlan(Order({{"van", "v1"}}), Order({{"van", "v1"}}), {{"by_van", "is replaced"}});
  ExpectPlan(open, Order({{"stage", "open"}}), {{"by_due", "leaves"}, {"by_stage", "leaves"}});
  ExpectPlan(sent, {}, {{"by_due", "leaves"}, {"by_stage", "leaves"}, {"by_van", "leaves"}});
}

// A table of a few orders, which are written at random.
class Shop {
 public:
  Shop(TableSchema schema, uint64_t seed)
      : table(std::move(schema), {.fanout = 4, .shards = 2}), dice_(seed) {}

  void WriteOne() {
    std::vector<Attribute> attributes = {{"who", Pick({"ada", "bo", "cy"})},
                                         {"day", Pick({"mon", "tue", "wed"})}};
    const Item key(attributes);
    if (!dice_.OneIn(4)) attributes.emplace_back("stage", Pick({"open", "sent"}));
    if (!dice_.OneIn(4)) attributes.emplace_back("due", Pick({"fri", "sat"}));
    if (dice_.OneIn(2)) attributes.emplace_back("van", Pick({"v1", "v2"}));
    if (dice_.OneIn(2)) attributes.emplace_back("total", dice_.Below(2));
    const Item item = dice_.OneIn(5) ? Item() : Item(attributes);
    const Blob* old_item = table.primary().Find(table.KeyOf(key.view()));
    Tell("Write ", Text(item), "\n  over ", old_item ? Text(old_item->Share()) : "nothing");
    Change change = table.Plan(table.KeyOf(key.view()), old_item, item);
    table.Apply(change);
  }

  void Check() const {
    for (const Index& index : table.secondary_indexes()) {
      std::multiset<std::string> owed;
      table.primary().ScanAll([&](const Blob& item) {
        const Item entry = RightEntry(index, item.Share());
        if (!entry.empty()) owed.insert(Text(entry));
        return true;
      });
      index.ScanAll([&](const Blob& entry) {
        const std::string text = Text(entry.Share());
        if (owed.erase(text) == 0) Fail(index, "has an entry that no item calls for: " + text);
        return true;
      });
      if (!owed.empty() && !index.building()) Fail(index, "lacks the entry " + *owed.begin());
    }
    CheckTable(table).ThrowIfError();
  }

  Table table;

 private:
  const char* Pick(const std::vector<const char*>& words) {
    return words[dice_.Below(words.size())];
  }

  void Fail(const Index& index, const std::string& reason) const {
    for (const Index* shown : {&table.primary(), &index}) {
      Tell(shown == &index ? index.layout().name : "The table", " now holds:");
      shown->ScanAll([](const Blob& item) {
        Tell("  ", item.Share());
        return true;
      });
    }
    fuzz::Fail(index.layout().name + " " + reason);
  }

  wal::Dice dice_;
};

void Applies() {
  Shop shop(Orders(), 1);
  for (int write = 1; write <= 300; ++write) {
    NewScene("Step ", write, ". So far every index is right.");
    shop.WriteOne();
    shop.Check();
  }
}

void BackfillOnce(uint64_t seed, size_t limit, bool with_writes) {
  Shop shop(Orders(/*with_global_indexes=*/false), seed);
  for (int write = 0; write < 30; ++write) shop.WriteOne();
  shop.table.Redefine(Orders(), Table::Fill::kLater);
  const Index& index = *shop.table.FindIndex("by_stage");
  const size_t items = shop.table.primary().totals().items;
  NewScene("by_stage is added to a table of ", items, " items in 2 shards");
  size_t total = 0;
  for (int calls = 0; index.building(); ++calls) {
    Require(calls < 20, "the backfill does not end. Does the cursor move on, and then the shard?");
    Tell("Backfill shard ", index.backfill_shard(), ", with a limit of ", limit);
    int64_t entries = index.totals().items;
    const size_t count = shop.table.Backfill(index, limit, [&](IndexChange& step) {
      Tell("  put ", Text(step.entry));
      Require(step.index == &index && step.new_key && !step.old_key && !step.entry.empty(),
              "a step must have the new index, a new_key and an entry, and no old_key");
      if (step.index->Put(step.new_key->view(), std::move(step.entry)).empty()) ++entries;
    });
    Tell("  it returns ", count);
    Require(count <= limit, "that is more than the limit");
    Require(entries == index.totals().items, "every entry must go through `put`, which latches");
    total += count;
    shop.Check();
    if (with_writes) shop.WriteOne();
  }
  Require(with_writes || total == items, "the calls must count each of the ", items,
          " items once, with an entry or without, and they counted ", total);
}

void Backfills() {
  for (const bool with_writes : {false, true}) {
    for (const size_t limit : {100, 1, 2, 3}) {
      for (uint64_t seed = 1; seed <= 5; ++seed) BackfillOnce(seed, limit, with_writes);
    }
  }
}

}  // namespace
}  // namespace indexes

Stages IndexStages() {
  return {{"keys", indexes::Keys},
          {"plan", indexes::Plans},
          {"apply", indexes::Applies},
          {"backfill", indexes::Backfills},
          {"fuzzer", RunDatabaseFuzzer}};
}

}  // namespace stator::course
