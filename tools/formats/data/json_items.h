#pragma once

// From a JSON record to its item. The item may be typed or plain, and bare or in a wrapper:
//
//   {"id": {"S": "a"}}    {"id": "a"}    {"Item": ITEM}    {"PutRequest": {"Item": ITEM}}

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/packer.h"
#include "engine/wire/item_reader.h"
#include "stator/error.h"
#include "tools/formats/data/record.h"
#include "tools/formats/json_text.h"

namespace stator::app::transfer {

// A key cannot be a map, so an item that has nothing but objects is typed. None if it has nothing.
std::optional<bool> LooksTyped(std::string_view record);

// A plain number is taken from its digits, never from a double. A plain key attribute gets the type
// that the table wants.
class JsonItemReader : private JsonListener {
 public:
  JsonItemReader(const TableRules& rules, bool is_typed) : rules_(rules), is_typed_(is_typed) {}

  // For a record that is not JSON at all, FindJsonBreak has the better message.
  Result<Item> Read(std::string_view record);
  // NoSQL Workbench keeps whatever was typed into a map or a list, so a model's typed item may hold
  // plain JSON there, or {"M": {"M": {...}}}. This reads those as they were meant.
  Result<Item> ReadLoosely(std::string_view record);
  // What the user should hear of how the last record was read. Most often empty.
  std::string_view note() const { return note_; }

 private:
  struct OpenValue {
    Packer::Container container;
    size_t first_name;  // In names_.
  };

  Result<Item> ReadBare(std::string_view object);
  Result<Item> ReadPlain(std::string_view object);
  Error Untyped(wire::Json item, const Error& cause);

  void Open(Type type) override;
  void Close() override;
  void Name(std::string_view name) override;
  void Scalar(Type type, std::string_view text) override;

  const TableRules& rules_;
  bool is_typed_;
  std::string_view note_;
  wire::JsonParser parser_;
  wire::ItemReader typed_;

  // For a plain item.
  Packer packer_;
  std::vector<OpenValue> open_;
  std::vector<std::string> names_;
  Status names_differ_;
  bool may_have_buffer_ = false;
};

}  // namespace stator::app::transfer
