#include "tools/transfer/copy/survey.h"

#include <algorithm>
#include <functional>
#include <map>
#include <ostream>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "core/packed.h"
#include "core/try.h"
#include "tools/formats/data/record.h"
#include "tools/formats/field.h"
#include "tools/formats/text_file.h"
#include "tools/output/terminal.h"
#include "tools/output/wording.h"
#include "tools/transfer/copy/mapping.h"
#include "tools/transfer/copy/translator.h"

namespace stator::app::copy {

// A table has no list of attributes, so a mapping's spelling can only be checked against its items.
// A name that no item has is taken for a slip if it is to be removed, or is much like another.
class SpellingCheck {
 public:
  void Note(const std::string& table, const Item& item);
  // The error gives the line and the fix.
  Status Check(const Mapping& mapping) const;

 private:
  std::map<std::string, std::set<std::string, std::less<>>> names_by_table_;
};

namespace {

// Some tables use data as names. Those are not checked.
constexpr size_t kMostAttributeNames = 10'000;

Status CheckSpellingIn(const Entity& entity, std::vector<std::string> known) {
  const auto check = [&](const std::string& name, const AttributeTemplate& rule) -> Status {
    if (std::find(known.begin(), known.end(), name) != known.end()) return {};
    const auto meant = formats::LikelyMeant(name, known);
    if (!meant) return {};
    return FileFault(rule.place, "no item of " + entity.source_table + " has `" + name +
                                     "`. Did you mean `" + *meant + "`?");
  };
  for (const AttributeTemplate& rule : entity.remove) {
    STATOR_TRY(check(rule.attribute, rule));
    if (std::find(known.begin(), known.end(), rule.attribute) != known.end()) continue;
    return FileFault(rule.place,
                     "no item of " + entity.source_table + " has `" + rule.attribute +
                         "`. Take it out of `remove`, and write several names as [first, second]");
  }
  for (const AttributeTemplate& rule : entity.match) STATOR_TRY(check(rule.attribute, rule));
  for (const AttributeTemplate& rule : entity.match) {
    for (const std::string& part : rule.text.FieldNames()) known.push_back(part);
  }
  for (const AttributeTemplate& rule : entity.set) {
    for (const std::string& name : rule.text.FieldNames()) STATOR_TRY(check(name, rule));
  }
  return {};
}

}  // namespace

void SpellingCheck::Note(const std::string& table, const Item& item) {
  auto& names = names_by_table_[table];
  for (const NamedValue& attribute : Entries(item.view())) {
    if (names.size() < kMostAttributeNames && !names.contains(attribute.name)) {
      names.emplace(attribute.name);
    }
  }
}

Status SpellingCheck::Check(const Mapping& mapping) const {
  for (const Entity& entity : mapping.entities) {
    const auto names = names_by_table_.find(entity.source_table);
    if (names == names_by_table_.end() || names->second.size() == kMostAttributeNames) continue;
    STATOR_TRY(CheckSpellingIn(entity, {names->second.begin(), names->second.end()}));
  }
  return {};
}

namespace {

constexpr size_t kCollisionsShown = 5;
constexpr size_t kCollidersShown = 3;
constexpr size_t kMostFindings = 50;

Survey::Spread SpreadOver(std::string title, const std::vector<KeySchemaElement>& key) {
  Survey::Spread spread{std::move(title), key, key};
  std::erase_if(spread.partition_key,
                [](const KeySchemaElement& part) { return part.key_type != KeyType::kHash; });
  return spread;
}

void AddToPartition(Survey::Spread& spread, const Item& item) {
  const auto has = [&](const KeySchemaElement& part) { return item[part.attribute_name].exists(); };
  if (!std::all_of(spread.whole_key.begin(), spread.whole_key.end(), has)) return;
  const std::string key =
      DescribeItem(transfer::KeyOf(item, spread.partition_key), /*in_full=*/true);
  Survey::Partition& partition = spread.partitions[key];
  ++partition.items;
  partition.bytes += static_cast<int64_t>(item.size_bytes());
}

// A refusal may quote the item, so there could be as many findings as items.
void NoteFinding(std::map<std::string, Survey::Finding>& findings, const std::string& what,
                 const TableDescription& source, const Item& item) {
  const bool has_room = findings.size() < kMostFindings || findings.contains(what);
  Survey::Finding& finding = findings[has_room ? what : "has a trouble not listed here"];
  if (finding.count++ == 0) finding.example = NameOf(source, item);
}

Survey::Collision* FindCollision(Survey& survey, const Item& key) {
  for (Survey::Collision& collision : survey.collisions) {
    if (collision.key == key) return &collision;
  }
  return nullptr;
}

void NoteItem(Survey& survey, const TableDescription& source, const Item& item,
              const Translation& translation) {
  if (translation.fault) return NoteFinding(survey.faults, *translation.fault, source, item);
  const MappedItem& mapped = translation.mapped;
  if (mapped.entity != nullptr) {
    Survey::Kind& kind = survey.kinds[mapped.entity->name];
    if (kind.count++ == 0) kind = {1, item, mapped.item};
  }
  if (!translation.is_wanted()) return;

  ++survey.items;
  for (const Omission& omission : mapped.omissions) {
    NoteFinding(survey.omissions, Explain(omission), source, item);
  }
  for (Survey::Spread& spread : survey.spreads) AddToPartition(spread, mapped.item);
  if (mapped.entity == nullptr) return;
  if (survey.ledger.Claim(translation.key, KeyLedger::OwnerOf(source, item))) return;
  ++survey.colliding_items;
  if (survey.collisions.size() < kCollisionsShown && !FindCollision(survey, translation.key)) {
    survey.collisions.push_back({translation.key});
  }
}

}  // namespace

Result<Survey> Survey::Take(const Job& job, const TableSource& source, bool with_partitions) {
  Survey survey;
  if (with_partitions) {
    survey.spreads.push_back(SpreadOver(job.target_name(), job.target.schema.key_schema));
    for (const GlobalSecondaryIndex& index : job.target.schema.global_secondary_indexes) {
      survey.spreads.push_back(SpreadOver("index " + index.index_name, index.key_schema));
    }
  }
  Translator translator(job);
  SpellingCheck spelling;
  const auto note = [&](const TableDescription& table, const Item& item,
                        const Translation& translation) {
    spelling.Note(table.table_name, item);
    NoteItem(survey, table, item, translation);
  };
  STATOR_TRY(translator.TranslateAll(source, "checking", note));
  if (job.mapping) STATOR_TRY(spelling.Check(*job.mapping));
  if (survey.collisions.empty()) return survey;

  // The ledger has only hashes, so it takes a second reading to name the items.
  const auto name_collider = [&](const TableDescription& table, const Item& item,
                                 const Translation& translation) {
    Collision* collision = FindCollision(survey, translation.key);
    if (collision == nullptr || ++collision->count > static_cast<int64_t>(kCollidersShown)) return;
    collision->examples.push_back(NameOf(table, item));
  };
  STATOR_TRY(translator.TranslateAll(source, "tracing collisions in", name_collider));
  return survey;
}

namespace {

constexpr size_t kPartitionsShown = 3;

void PrintKind(const std::string& title, const Survey::Kind& kind, bool is_skipped,
               std::ostream& out) {
  out << '\n' << Printable(title) << ": " << CountOf(kind.count, "item");
  out << (is_skipped ? ", skipped\n" : "\n");
  if (kind.count == 0) return;
  out << "  before  " << InWords(kind.sample_before) << '\n';
  if (!is_skipped) out << "  after   " << InWords(kind.sample_after) << '\n';
}

void PrintKinds(const Mapping& mapping, const Survey& survey, std::ostream& out) {
  for (const Entity& entity : mapping.entities) {
    const auto kind = survey.kinds.find(entity.name);
    PrintKind(entity.name + ", from " + entity.source_table,
              kind != survey.kinds.end() ? kind->second : Survey::Kind{}, entity.skip, out);
  }
}

void PrintLargestPartitions(const Survey::Spread& spread, std::ostream& out) {
  using Entry = std::pair<const std::string, Survey::Partition>;
  std::vector<const Entry*> largest;
  int64_t total = 0;
  for (const Entry& entry : spread.partitions) {
    largest.push_back(&entry);
    total += entry.second.items;
  }
  const size_t shown = std::min(largest.size(), kPartitionsShown);
  std::partial_sort(largest.begin(), largest.begin() + shown, largest.end(),
                    [](const Entry* left, const Entry* right) {
                      return std::tie(right->second.bytes, left->first) <
                             std::tie(left->second.bytes, right->first);
                    });
  out << '\n'
      << Printable(spread.title) << ": " << CountOf(total, "item") << " in "
      << CountOf(largest.size(), "partition") << (shown > 1 ? ". The largest:\n" : "\n");
  largest.resize(shown);
  for (const Entry* entry : largest) {
    const auto& [key, partition] = *entry;
    out << "  " << Printable(key) << "  " << CountOf(partition.items, "item") << " ("
        << Percent(static_cast<double>(partition.items) / static_cast<double>(total)) << "), "
        << CountOf(partition.bytes, "byte") << '\n';
  }
}

// A pattern that is misspelt would leave its items to a later entity, unnoticed.
void PrintIdleEntities(const Mapping& mapping, const Survey& survey, std::ostream& out) {
  for (const Entity& entity : mapping.entities) {
    if (entity.match.empty() || survey.kinds.contains(entity.name)) continue;
    out << "\nNo item matches `" << Printable(entity.name) << "` ("
        << Printable(entity.match.front().place) << ").\n";
  }
}

void PrintFindings(std::string_view title, const std::map<std::string, Survey::Finding>& findings,
                   std::ostream& out) {
  if (findings.empty()) return;
  out << '\n' << title << ":\n";
  for (const auto& [what, finding] : findings) {
    out << "  " << CountOf(finding.count, "item") << ", such as " << finding.example << "\n    It "
        << Printable(what) << '\n';
  }
}

}  // namespace

void PrintSurvey(const Job& job, const Survey& survey, std::ostream& out) {
  out << "would copy " << CountOf(survey.items, "item") << " to the "
      << (job.existing ? "existing" : "new") << " table " << Printable(job.target_name()) << '\n';
  for (const TableSetting& setting : job.settings) {
    out << "the source has " << Printable(setting.name) << '\n';
  }
  if (job.mapping) PrintKinds(*job.mapping, survey, out);
  for (const Survey::Spread& spread : survey.spreads) PrintLargestPartitions(spread, out);
  PrintTroubles(job, survey, out);
  if (survey.allows_copy()) out << "\nNo collisions, and every item can be copied.\n";
}

void PrintSkipped(const Mapping& mapping, const Survey& survey, std::ostream& out) {
  for (const Entity& entity : mapping.entities) {
    const auto kind = survey.kinds.find(entity.name);
    if (!entity.skip || kind == survey.kinds.end()) continue;
    out << "skipping " << CountOf(kind->second.count, "item") << " of `" << Printable(entity.name)
        << "`\n";
  }
}

void PrintTroubles(const Job& job, const Survey& survey, std::ostream& out) {
  if (job.mapping && survey.faults.empty()) PrintIdleEntities(*job.mapping, survey, out);
  PrintFindings("Items that are copied without an attribute", survey.omissions, out);
  PrintFindings("Items that cannot be copied", survey.faults, out);
  if (survey.colliding_items == 0) return;
  out << "\nCollisions: " << CountOf(survey.colliding_items, "item")
      << " would overwrite another. Add to the key what tells them apart.\n";
  for (const Survey::Collision& collision : survey.collisions) {
    out << "  " << InWords(collision.key) << " is the new key of "
        << CountOf(collision.count, "item") << ":\n";
    for (const std::string& example : collision.examples) out << "    " << example << '\n';
    if (collision.count > std::ssize(collision.examples)) out << "    ...\n";
  }
}

}  // namespace stator::app::copy
