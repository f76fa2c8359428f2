#include "engine/storage/stored_definition.h"

#include <algorithm>
#include <chrono>

#include "core/packed.h"
#include "core/packer.h"
#include "core/try.h"
#include "core/utf8.h"
#include "engine/storage/definition_fields.h"
#include "index/vectors.h"
#include "wal/redo/untrusted_bytes.h"
#include "wal/storage_errors.h"

namespace stator {
namespace {

class DefinitionWriter {
 public:
  Item Pack(const TableDefinition& definition) {
    AddFields(definition);
    return packer_.FinishItem();
  }

 private:
  void AddFields(const auto& object) {
    stored::ForEachField(object, [&](auto name, const auto& value) { AddField(name, value); });
  }
  void AddField(std::string_view name, const auto& value) {
    packer_.AddName(name);
    Add(value);
  }
  template <typename T>
  void AddField(std::string_view name, const std::optional<T>& value) {
    if (value) AddField(name, *value);
  }

  void Add(bool flag) { packer_.AddBool(flag); }
  void Add(int64_t number) { packer_.Add(Value(number)); }
  void Add(Timestamp time) { Add(int64_t{time.time_since_epoch().count()}); }
  // A C++ caller can put any bytes in a region or a key's id.
  void Add(const std::string& text) {
    packer_.Add(Packed::View(IsUtf8(text) ? Type::kString : Type::kBinary, text));
  }
  template <typename T>
  void Add(const std::vector<T>& elements) {
    const Packer::Container list = packer_.Open(Type::kList);
    for (const T& element : elements) Add(element);
    packer_.Close(list);
  }
  template <typename T>
  void Add(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      packer_.AddString(stored::NamesOf(value).at(static_cast<size_t>(value)));
    } else {
      const Packer::Container map = packer_.Open(Type::kMap);
      AddFields(value);
      packer_.Close(map);
    }
  }

  Packer packer_;
};

// Each Read returns false if the value is not of the kind that its target needs.
struct DefinitionReader {
  static bool Read(ValueView value, bool& flag) {
    flag = value == Value(true).view();
    return value.type() == Type::kBool;
  }
  static bool Read(ValueView value, int64_t& number) {
    const std::optional<int64_t> checked = CheckedInteger(value);
    number = checked.value_or(0);
    return checked.has_value();
  }
  static bool Read(ValueView value, Timestamp& time) {
    int64_t count = 0;
    if (!Read(value, count)) return false;
    time = Timestamp(std::chrono::nanoseconds(count));
    return true;
  }
  static bool Read(ValueView value, std::string& text) {
    text = Payload(value);
    return value.type() == Type::kString || value.type() == Type::kBinary;
  }
  template <typename T>
  static bool Read(ValueView value, std::optional<T>& target) {
    return Read(value, target.emplace());
  }
  template <typename T>
  static bool Read(ValueView list, std::vector<T>& elements) {
    if (list.type() != Type::kList) return false;
    for (const ValueView element : Elements(list)) {
      if (!Read(element, elements.emplace_back())) return false;
    }
    return true;
  }
  template <typename T>
  static bool Read(ValueView value, T& target) {
    if constexpr (std::is_enum_v<T>) {
      const stored::Names names = stored::NamesOf(target);
      const auto found = std::find(names.begin(), names.end(), Payload(value));
      target = static_cast<T>(found - names.begin());
      return found != names.end();
    } else {
      if (value.type() != Type::kMap) return false;
      size_t fields_read = 0;
      stored::ForEachField(target, [&](std::string_view name, auto& field) {
        if (value[name].exists() && Read(value[name], field)) ++fields_read;
      });
      return fields_read == value.AsMap().size();
    }
  }
};

// Partition attributes and then sort attributes, all of them declared.
bool IsUsableKey(const TableDescription& table, const std::vector<KeySchemaElement>& key) {
  const auto is_partition = [](const auto& element) { return element.key_type == KeyType::kHash; };
  const auto is_declared = [&](const KeySchemaElement& element) {
    const auto& declared = table.attribute_definitions;
    return std::any_of(declared.begin(), declared.end(), [&](const AttributeDefinition& attribute) {
      return attribute.attribute_name == element.attribute_name;
    });
  };
  return !key.empty() && is_partition(key[0]) &&
         std::is_partitioned(key.begin(), key.end(), is_partition) &&
         std::all_of(key.begin(), key.end(), is_declared);
}

bool IsUsableVectorIndex(const TableDescription& table, const VectorIndexDescription& index) {
  const auto is_declared = [&](const std::string& name) { return IsUsableKey(table, {{name}}); };
  return index.dimensions >= 1 && index.dimensions <= int64_t{kMaxDimensions} &&
         !is_declared(index.vector_attribute.attribute_name) &&
         std::all_of(index.search_schema.begin(), index.search_schema.end(),
                     [&](const auto& element) { return is_declared(element.attribute_name); });
}

bool HasUsableKeys(const TableDescription& table) {
  // The table and its local indexes have one partition attribute, and the same one.
  const auto is_local_key = [&](const std::vector<KeySchemaElement>& key) {
    return IsUsableKey(table, key) && key[0].attribute_name == table.key_schema[0].attribute_name &&
           (key.size() == 1 || (key.size() == 2 && key[1].key_type == KeyType::kRange));
  };
  const auto& locals = table.local_secondary_indexes;
  const auto& globals = table.global_secondary_indexes;
  const auto& vectors = table.vector_indexes;
  return is_local_key(table.key_schema) &&
         std::all_of(vectors.begin(), vectors.end(),
                     [&](const auto& index) { return IsUsableVectorIndex(table, index); }) &&
         std::all_of(locals.begin(), locals.end(),
                     [&](const auto& index) { return is_local_key(index.key_schema); }) &&
         std::all_of(globals.begin(), globals.end(),
                     [&](const auto& index) { return IsUsableKey(table, index.key_schema); });
}

}  // namespace

Item PackDefinition(const TableDefinition& definition) {
  return DefinitionWriter().Pack(definition);
}

Result<TableDefinition> UnpackDefinition(const Item& packed) {
  TableDefinition definition;
  if (!DefinitionReader::Read(packed.view(), definition)) return errors::kUnknownDefinitionField();
  const TableDescription& table = definition.description;
  if (table.table_name.empty() || !HasUsableKeys(table)) return errors::kUnusableDefinition();
  return definition;
}

Result<TableSchema> UnpackSchema(const Item& packed) {
  STATOR_ASSIGN(TableDefinition definition, UnpackDefinition(packed));
  return TableSchema(std::move(definition));
}

}  // namespace stator
