#include "fuzz/samples.h"

#include <chrono>
#include <string>
#include <vector>

#include "core/clock.h"

namespace stator::fuzz {
namespace {

constexpr int64_t kSampleSeconds = 1'767'225'600;

void CreateSampleTables(Database& database) {
  constexpr ScalarAttributeType kN = ScalarAttributeType::kN;
  constexpr KeyType kRange = KeyType::kRange;
  const Projection all{ProjectionType::kAll};
  const CreateTableRequest one{"one", {{"p"}}, {{"p"}}, BillingMode::kPayPerRequest};
  const CreateTableRequest two{
      .table_name = "two",
      .attribute_definitions = {{"p"}, {"k", kN}, {"s"}, {"n", kN}},
      .key_schema = {{"p"}, {"k", kRange}},
      .billing_mode = BillingMode::kPayPerRequest,
      .local_secondary_indexes = {{"lsi", {{"p"}, {"s", kRange}}, all}},
      .global_secondary_indexes = {{"gsi", {{"s"}, {"n", kRange}}, all},
                                   {"multi",
                                    {{"s"}, {"p"}, {"n", kRange}, {"k", kRange}},
                                    {ProjectionType::kInclude, {{"m"}}}}},
      .stream_specification = {{true, StreamViewType::kNewAndOldImages}}};
  database.CreateTable(one).status().ThrowIfError();
  database.CreateTable(two).status().ThrowIfError();
  database.UpdateTimeToLive({"two", {true, "e"}}).status().ThrowIfError();
}

Database MakeSampleDatabase() {
  Database database({.clock = SampleClock()});
  CreateSampleTables(database);
  const std::vector<Item> items = {{{"p", "a"}, {"k", 2}, {"s", "a"}, {"n", 2}},
                                   {{"p", "a"}, {"k", 3}, {"s", "ab"}, {"n", 1}},
                                   {{"p", "a"}, {"k", -1}},
                                   {{"p", "b"}, {"k", 1}, {"s", "a"}, {"n", 1}},
                                   {{"p", "b"}, {"k", 2}, {"e", kSampleSeconds + 60}},
                                   SampleItem()};
  for (const Item& item : items) {
    for (const char* table : {"one", "two"}) {
      database.PutItem({table, item}).status().ThrowIfError();
    }
  }
  database.CreateBackup({"one", "saved"}).status().ThrowIfError();
  return database;
}

}  // namespace

Item SampleItem() {
  return {{"p", "a"},
          {"k", 1},
          {"s", "aé😀"},
          {"n", Value::Number("-2.5")},
          {"b", Value::Binary("\1\xFF")},
          {"t", true},
          {"z", Value::Null()},
          {"l", Value::List({"a", 1, Value::Map({{"a", 1}}), Value::List({1, 2})})},
          {"m", Value::Map({{"a", "a"}, {"l", Value::List({1})}, {"ss", Value::StringSet({"a"})}})},
          {"ss", Value::StringSet({"a", "b"})},
          {"ns", Value::NumberSet({"1", "10"})},
          {"bs", Value::BinarySet({"\1"})}};
}

std::shared_ptr<Clock> SampleClock() {
  return std::make_shared<ManualClock>(Timestamp(std::chrono::seconds(kSampleSeconds)));
}

Database SampleDatabase() {
  static Database original = MakeSampleDatabase();
  return original.Fork();
}

}  // namespace stator::fuzz
