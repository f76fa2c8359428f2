#include "tools/lab/traffic/traffic.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/hash.h"
#include "core/try.h"
#include "tools/formats/text_file.h"

namespace stator::app::lab {
namespace {

// A rising value starts from here, which leaves room for a past and for a week in microseconds.
constexpr int64_t kRisingStart = 100'000'000'000;
constexpr size_t kRisingDigits = 12;
constexpr size_t kSuffixDigits = 3;

// With leading zeros, so that text sorts as the numbers do.
void AppendDigits(std::string& text, int64_t number, size_t digits) {
  text.append(digits, '0');
  for (auto at = text.end(); number > 0 && digits-- > 0; number /= 10) {
    *--at = static_cast<char>('0' + number % 10);
  }
}

// Every item has these two besides its own attributes.
constexpr std::string_view kPaddingAttribute = "_pad";
constexpr std::string_view kCounterAttribute = "_n";

// Gathers the placeholders of an expression.
struct Placeholders {
  // Gives "#0 = :0".
  std::string Term(const ItemSource& source, size_t attribute, std::string_view comparison) {
    const std::string number = std::to_string(values.size());
    names["#" + number] = source.kind().patterns[attribute].attribute;
    values.emplace_back(":" + number, source.value(attribute));
    return absl::StrCat("#", number, " ", std::string(comparison), " :", number);
  }

  ExpressionAttributeNames names{};
  std::vector<Attribute> values{};
};

Item MakeKey(const Design& design, const ItemSource& source) {
  std::vector<Attribute> key;
  for (const std::string& name : AttributesOf(design.table.primary())) {
    key.emplace_back(name, source.value(source.kind().Find(name).value()));
  }
  return Item(key);
}

// Reads back from the item, as one does for "the latest ten".
QueryRequest MakeQuery(const Design& design, const Action& action, const ItemSource& source) {
  const KeyDesign& key = design.KeyOf(action);
  Placeholders placeholders;
  std::vector<std::string> terms;
  terms.reserve(key.partition_key.size());
  for (const std::string& name : key.partition_key) {
    terms.push_back(placeholders.Term(source, source.kind().Find(name).value(), "="));
  }
  if (!key.sort_key.empty() && action.limit) {
    terms.push_back(placeholders.Term(source, source.kind().Find(key.sort_key[0]).value(), "<="));
  }
  return {.table_name = design.table.primary().name,
          .index_name = action.index,
          .key_condition_expression = absl::StrJoin(terms, " AND "),
          .expression_attribute_names = std::move(placeholders.names),
          .expression_attribute_values = Item(placeholders.values),
          .scan_index_forward = false,
          .limit = action.limit,
          .consistent_read = action.consistent};
}

UpdateItemRequest MakeUpdate(const Design& design, const Action& action, const ItemSource& source) {
  Placeholders placeholders;
  std::vector<std::string> terms;
  terms.reserve(action.set.size());
  for (const size_t attribute : action.set) {
    terms.push_back(placeholders.Term(source, attribute, "="));
  }
  placeholders.names["#n"] = kCounterAttribute;
  placeholders.values.emplace_back(":one", 1);
  return {.table_name = design.table.primary().name,
          .key = MakeKey(design, source),
          .update_expression =
              (terms.empty() ? "" : "SET ") + absl::StrJoin(terms, ", ") + " ADD #n :one",
          .expression_attribute_names = std::move(placeholders.names),
          .expression_attribute_values = Item(placeholders.values)};
}

struct Sender {
  Status operator()(const GetItemRequest& request) const {
    return database.GetItem(request).status();
  }
  Status operator()(const PutItemRequest& request) const {
    return database.PutItem(request).status();
  }
  Status operator()(const UpdateItemRequest& request) const {
    return database.UpdateItem(request).status();
  }
  Status operator()(const DeleteItemRequest& request) const {
    return database.DeleteItem(request).status();
  }
  Status operator()(const TransactWriteItemsRequest& request) const {
    return database.TransactWriteItems(request).status();
  }
  Status operator()(QueryRequest& request) const {
    STATOR_ASSIGN(Page page, database.Query(request));
    if (!request.limit) request.exclusive_start_key = std::move(page.last_evaluated_key);
    return {};
  }
  Status operator()(const ReadModifyWrite& request) const {
    return database.RunTransaction([&](Transaction& transaction) -> Status {
      STATOR_TRY(transaction.GetItem({request.update.table_name, request.update.key}).status());
      return transaction.UpdateItem(request.update).status();
    });
  }

  Database& database;
};

int64_t DrawSize(const ItemKind& item, Random& random) {
  return item.least_bytes + random.Below(item.most_bytes - item.least_bytes + 1);
}

// How many different keys a kind of item can have.
double CountKeys(const Design& design, const ItemKind& item) {
  std::set<size_t> sources;
  for (const std::string& name : AttributesOf(design.table.primary())) {
    size_t at = item.Find(name).value();
    while (item.patterns[at].shape == Pattern::Shape::kSameAs) at = item.patterns[at].source;
    if (item.patterns[at].shape == Pattern::Shape::kRising) return HUGE_VAL;
    sources.insert(at);
  }
  double keys = 1;
  for (const size_t at : sources) {
    const Pattern& pattern = item.patterns[at];
    keys *= static_cast<double>(pattern.shards *
                                std::max<int64_t>(pattern.keys, std::ssize(pattern.values)));
  }
  return keys;
}

bool SomeStreamPuts(const Design& design, size_t item) {
  for (const Stream& stream : design.streams) {
    for (const Action& action : stream.actions) {
      if (action.verb == Verb::kPut && action.item == item) return true;
    }
  }
  return false;
}

}  // namespace

ItemSource::ItemSource(const ItemKind& kind, uint64_t seed) : kind_(&kind), random_(seed) {
  for (const Pattern& pattern : kind.patterns) {
    const bool rising = pattern.shape == Pattern::Shape::kRising;
    fields_.push_back({.zipf = Zipf(pattern.keys, pattern.skew),
                       .digits = rising ? kRisingDigits : std::to_string(pattern.keys).size()});
  }
}

void ItemSource::Next(Seconds time) {
  for (size_t at = 0; at < fields_.size(); ++at) DrawValue(at, time);
  for (size_t at = 0; at < fields_.size(); ++at) DrawSuffix(at);
  ++made_;
}

void ItemSource::BecomeStored(int64_t number, int64_t count) {
  made_ = number;
  stored_count_ = count;
  Next(Seconds());
  stored_count_ = 0;
}

void ItemSource::Change(std::span<const size_t> attributes, Seconds time) {
  for (const size_t at : attributes) DrawValue(at, time);
  for (const size_t at : attributes) DrawSuffix(at);
}

void ItemSource::SetSuffixes(std::span<const size_t> attributes, int64_t way) {
  for (const size_t at : attributes) {
    SetSuffix(at, way % kind_->patterns[at].shards);
    way /= kind_->patterns[at].shards;
  }
}

Value ItemSource::value(size_t attribute) const {
  const ScalarAttributeType type = kind_->patterns[attribute].type;
  if (type == ScalarAttributeType::kN) return Value::Number(text(attribute));
  return type == ScalarAttributeType::kB ? Value::Binary(text(attribute)) : Value(text(attribute));
}

void ItemSource::DrawValue(size_t attribute, Seconds time) {
  const Pattern& pattern = kind_->patterns[attribute];
  Field& field = fields_[attribute];
  field.text = pattern.prefix;
  if (pattern.shape == Pattern::Shape::kSameAs) {
    field.text += WithoutSuffix(pattern.source);
  } else if (pattern.shape == Pattern::Shape::kWeights) {
    const std::vector<double>& shares = pattern.shares_so_far;
    const auto chosen = std::upper_bound(shares.begin(), shares.end(), random_.Fraction());
    field.text += pattern.values[static_cast<size_t>(chosen - shares.begin())];
  } else {
    AppendDigits(field.text, DrawNumber(attribute, time), field.digits);
  }
  field.size_without_suffix = field.text.size();
}

int64_t ItemSource::DrawNumber(size_t attribute, Seconds time) {
  using enum Pattern::Shape;
  const Pattern& pattern = kind_->patterns[attribute];
  const auto steps = [&] { return static_cast<int64_t>(std::floor(time / pattern.every)); };
  if (pattern.shape == kRising) {
    return kRisingStart + (stored_count_ > 0 ? made_ - stored_count_ : steps());
  }
  if (pattern.shape == kSorted) return 1 + made_ / pattern.run % pattern.keys;
  if (stored_count_ > 0 && pattern.keys >= stored_count_) return 1 + made_;
  if (pattern.shape == kZipf) return fields_[attribute].zipf.Draw(random_);
  if (pattern.shape == kMoving && random_.Fraction() < pattern.share) {
    // The hot set depends on the time alone, so readers and writers agree on it.
    const int64_t first = Random(static_cast<uint64_t>(steps())).Below(pattern.keys);
    return 1 + (first + random_.Below(pattern.hot)) % pattern.keys;
  }
  return 1 + random_.Below(pattern.keys);
}

void ItemSource::DrawSuffix(size_t attribute) {
  const Pattern& pattern = kind_->patterns[attribute];
  if (pattern.shards == 1) return;
  const uint64_t bits = pattern.shard_by ? Xxh3(WithoutSuffix(*pattern.shard_by)) : random_.Bits();
  SetSuffix(attribute, static_cast<int64_t>(bits % static_cast<uint64_t>(pattern.shards)));
}

void ItemSource::SetSuffix(size_t attribute, int64_t suffix) {
  const Pattern& pattern = kind_->patterns[attribute];
  Field& field = fields_[attribute];
  field.text.resize(field.size_without_suffix);
  field.text += pattern.type == ScalarAttributeType::kN ? '.' : '#';
  AppendDigits(field.text, suffix, kSuffixDigits);
}

std::string_view ItemSource::WithoutSuffix(size_t attribute) const {
  return text(attribute).substr(0, fields_[attribute].size_without_suffix);
}

Item MakeItem(const ItemSource& source, int64_t bytes) {
  std::vector<Attribute> attributes = {{kCounterAttribute, 1}};
  for (size_t at = 0; at < source.kind().patterns.size(); ++at) {
    attributes.emplace_back(source.kind().patterns[at].attribute, source.value(at));
  }
  Item bare(attributes);
  const int64_t missing =
      bytes - static_cast<int64_t>(bare.size_bytes() + kPaddingAttribute.size());
  if (missing < 0) return bare;
  attributes.emplace_back(kPaddingAttribute,
                          Value::Binary(std::string(static_cast<size_t>(missing), '.')));
  return Item(attributes);
}

Call MakeCall(const Design& design, const Action& action, const ItemSource& source, int64_t bytes) {
  const std::string& table = design.table.primary().name;
  if (action.verb == Verb::kQuery) return MakeQuery(design, action, source);
  if (action.verb == Verb::kUpdate) return MakeUpdate(design, action, source);
  if (action.verb == Verb::kPut) return PutItemRequest{table, MakeItem(source, bytes)};
  if (action.verb == Verb::kDelete) return DeleteItemRequest{table, MakeKey(design, source)};
  return GetItemRequest{
      .table_name = table, .key = MakeKey(design, source), .consistent_read = action.consistent};
}

Call AsTransaction(std::vector<Call> writes) {
  TransactWriteItemsRequest request;
  for (Call& write : writes) {
    if (auto* put = std::get_if<PutItemRequest>(&write)) {
      request.transact_items.emplace_back(Put{put->table_name, put->item});
    } else if (auto* erase = std::get_if<DeleteItemRequest>(&write)) {
      request.transact_items.emplace_back(Delete{erase->table_name, erase->key});
    } else {
      auto& update = std::get<UpdateItemRequest>(write);
      request.transact_items.emplace_back(
          Update{.table_name = update.table_name,
                 .key = update.key,
                 .update_expression = std::move(update.update_expression),
                 .expression_attribute_names = std::move(update.expression_attribute_names),
                 .expression_attribute_values = update.expression_attribute_values});
    }
  }
  return request;
}

Result<bool> Send(Database& database, Call& call) {
  STATOR_TRY(std::visit(Sender{database}, call));
  const auto* query = std::get_if<QueryRequest>(&call);
  return query != nullptr && query->exclusive_start_key.has_value();
}

Status CheckDesign(const Design& design) {
  Database database;
  if (const auto made = database.CreateTable(design.table.ToRequest()); !made.ok()) {
    return FileFault(design.table_place,
                     "DynamoDB would refuse this table: " + made.error().message);
  }
  for (const Stream& stream : design.streams) {
    for (const Action& action : stream.actions) {
      Result<std::vector<Call>> calls =
          Client(design, {.actions = {action}, .rate = stream.rate}, design.seed)
              .Next(Seconds(), database);
      const Status sent = calls.ok() ? Send(database, calls->front()).status() : calls.status();
      if (sent.ok()) continue;
      return FileFault(action.place, "DynamoDB would refuse this request: " + sent.error().message);
    }
  }
  return {};
}

Status BuildTable(const Design& design, Database& database) {
  STATOR_TRY(database.CreateTable(design.table.ToRequest()).status());
  Random random(design.seed);
  for (const ItemKind& item : design.items) {
    ItemSource source(item, random.Bits());
    for (int64_t number = 0; number < item.count; ++number) {
      source.BecomeStored(number, item.count);
      const Item stored = MakeItem(source, DrawSize(item, random));
      if (const auto put = database.PutItem({design.table.primary().name, stored}); !put.ok()) {
        return FileFault(design.table_place,
                         "`" + item.name + "` cannot be stored: " + put.error().message);
      }
    }
  }
  return {};
}

Client::Client(const Design& design, const Stream& stream, uint64_t seed)
    : design_(&design), transaction_(stream.transaction), random_(seed) {
  const std::vector<std::string> key = AttributesOf(design.table.primary());
  const double requests =
      stream.rate.MeanOver(Seconds(), design.duration) * design.duration.count();
  for (const Action& action : stream.actions) {
    const ItemKind& item = design.items[action.item];
    Step step{action, ItemSource(item, random_.Bits()), design.FanOutOf(action), action.set};
    step.is_supplied = item.count > 0 || SomeStreamPuts(design, action.item);
    step.overwrites = CountKeys(design, item) < requests;
    for (size_t at = 0; at < item.patterns.size(); ++at) {
      const bool in_key = std::count(key.begin(), key.end(), item.patterns[at].attribute) != 0;
      if (!in_key && action.verb == Verb::kPut) step.changing.push_back(at);
    }
    for (const size_t at : action.set) step.age = std::max(step.age, item.patterns[at].every);
    steps_.push_back(std::move(step));
  }
}

Result<std::vector<Call>> Client::Next(Seconds time, Database& database) {
  std::vector<Call> calls;
  for (Step& step : steps_) {
    ItemSource& source = step.source;
    source.Next(time);
    const int64_t bytes = DrawSize(source.kind(), random_);
    STATOR_ASSIGN(const bool is_missing, IsMissing(step, database));
    if (is_missing) {
      source.Change(step.changing, time - step.age);
      STATOR_TRY(
          database.PutItem({design_->table.primary().name, MakeItem(source, bytes)}).status());
      source.Change(step.changing, time);
    }
    for (int64_t way = 0; way < step.fan_out.ways; ++way) {
      source.SetSuffixes(step.fan_out.attributes, way);
      calls.push_back(MakeCall(*design_, step.action, source, bytes));
    }
  }
  if (transaction_) calls = {AsTransaction(std::move(calls))};
  return calls;
}

Result<bool> Client::IsMissing(const Step& step, Database& database) const {
  const Verb verb = step.action.verb;
  if (verb == Verb::kQuery && step.is_supplied) {
    QueryRequest probe = MakeQuery(*design_, step.action, step.source);
    probe.limit = 1;
    STATOR_ASSIGN(const Page page, database.Query(probe));
    return page.items.empty();
  }
  if (verb == Verb::kPut && !step.overwrites) return false;
  const Item key = MakeKey(*design_, step.source);
  STATOR_ASSIGN(const GetItemResponse found,
                database.GetItem({design_->table.primary().name, key}));
  return !found.item.has_value();
}

}  // namespace stator::app::lab
