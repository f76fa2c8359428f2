#include "tools/transfer/copy/translator.h"

#include <algorithm>
#include <functional>
#include <string_view>
#include <utility>

#include "core/hash.h"
#include "core/packed.h"
#include "core/try.h"
#include "tools/formats/data/record.h"

namespace stator::app::copy {

Translator::Translator(const Job& job) : job_(job) {
  CreateTableRequest schema = job.target.schema;
  schema.stream_specification.reset();  // It would keep every item.
  schema.sse_specification.reset();
  scratch_.CreateTable(schema).status().ThrowIfError();
}

Translation Translator::Translate(const TableDescription& source, const Item& item) {
  const CreateTableRequest& target = job_.target.schema;
  Translation translation{.mapped = {.item = item}};
  if (job_.mapping) {
    translation.mapped = job_.mapping->Apply(source.table_name, item, target);
    if (translation.mapped.entity == nullptr) {
      translation.fault = "matches no entity. Add one for it, with `skip: true` to leave it behind";
    }
    if (translation.fault || translation.mapped.entity->skip) return translation;
  }
  Item key = transfer::KeyOf(translation.mapped.item, target.key_schema);
  translation.fault = FaultIn(translation.mapped, key);
  if (!translation.fault) translation.key = std::move(key);
  return translation;
}

std::optional<std::string> Translator::FaultIn(const MappedItem& mapped, const Item& key) {
  for (const KeySchemaElement& element : job_.target.schema.key_schema) {
    const std::string& name = element.attribute_name;
    if (key[name].exists() || mapped.entity == nullptr) continue;
    for (const Omission& omission : mapped.omissions) {
      if (omission.rule->attribute == name) return Explain(omission);
    }
    return "gets no " + name + ". Add one under `set` in `" + mapped.entity->name + "`";
  }
  for (const Omission& omission : mapped.omissions) {
    if (omission.loses_value) return Explain(omission) + ". Give such items an entity of their own";
  }
  const auto put = scratch_.PutItem({job_.target_name(), mapped.item});
  if (!put.ok()) return "would be refused: " + put.error().message;
  scratch_.DeleteItem({job_.target_name(), key}).status().ThrowIfError();
  return std::nullopt;
}

Status Translator::TranslateAll(const TableSource& from, const std::string& doing,
                                const Visitor& visit) {
  for (const TableDescription& source : job_.sources) {
    ScanPosition position;
    STATOR_TRY(from.Scan(source, doing, position, [&](const std::vector<Item>& items) {
      for (const Item& item : items) visit(source, item, Translate(source, item));
      return Status();
    }));
  }
  return {};
}

KeyLedger::Owner KeyLedger::OwnerOf(const TableDescription& source, const Item& item) {
  const Item key = transfer::KeyOf(item, source.key_schema);
  return Xxh3((source.table_name + " ").append(Payload(key.view())));
}

KeyLedger::Digest KeyLedger::DigestOf(const Item& key) {
  const std::string_view bytes = Payload(key.view());
  return {Xxh3(bytes), std::hash<std::string_view>()(bytes)};
}

bool KeyLedger::Claim(const Item& key, Owner owner) {
  return owners_.try_emplace(DigestOf(key), owner).first->second == owner;
}

bool KeyLedger::Release(const Item& key, Owner owner) {
  const auto entry = owners_.find(DigestOf(key));
  if (entry == owners_.end()) return true;
  if (entry->second != owner) return false;
  owners_.erase(entry);
  return true;
}

Mirror::Mirror(const Job& job, KeyLedger ledger)
    : job_(job), translator_(job), ledger_(std::move(ledger)) {}

void Mirror::Apply(const TableDescription& source, const std::optional<Item>& before,
                   const std::optional<Item>& after) {
  const Translation was = before ? translator_.Translate(source, *before) : Translation{};
  const Translation is = after ? translator_.Translate(source, *after) : Translation{};
  const KeyLedger::Owner owner = KeyLedger::OwnerOf(source, after ? *after : *before);

  waiting_.erase(owner);
  if (was.is_wanted() && was.key != is.key) Vacate(was.key, owner);
  if (is.fault) {
    waiting_.emplace(owner,
                     WaitingItem{NameOf(source, *after) + " is not copied. It " + *is.fault});
  }
  if (!is.is_wanted()) return;
  // Without a mapping, keys stay as they are, and no two items can want one.
  if (!job_.mapping || ledger_.Claim(is.key, owner)) {
    Queue(is.key, PutRequest{is.mapped.item});
  } else {
    const std::string trouble = NameOf(source, *after) +
                                " is not copied, since another item has its new key, " +
                                InWords(is.key);
    waiting_.emplace(owner, WaitingItem{trouble, is.key, is.mapped.item});
  }
}

void Mirror::Vacate(const Item& key, KeyLedger::Owner owner) {
  if (!ledger_.Release(key, owner)) return;
  const auto heir = std::find_if(waiting_.begin(), waiting_.end(),
                                 [&](const auto& entry) { return entry.second.key == key; });
  if (heir == waiting_.end()) return Queue(key, DeleteRequest{key});
  ledger_.Claim(key, heir->first);
  Queue(key, PutRequest{heir->second.item});
  waiting_.erase(heir);
}

void Mirror::Queue(const Item& key, WriteRequest write) {
  queued_.insert_or_assign(std::string(Payload(key.view())), std::move(write));
}

Status Mirror::Flush(Endpoint& target) {
  std::vector<WriteRequest> writes;
  for (auto& [key, write] : std::exchange(queued_, {})) writes.push_back(std::move(write));
  return WriteItems(target, job_.target_name(), writes);
}

Status Mirror::CheckNoneIsStuck() const {
  for (const auto& [owner, waiting] : waiting_) {
    if (!waiting.is_marked) continue;
    return Error{.message = waiting.trouble +
                            ". Do not cut over. Mend the item, and repeat the command to resume"};
  }
  return {};
}

}  // namespace stator::app::copy
