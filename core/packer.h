#pragma once

#include <cstddef>
#include <string_view>

#include "core/byte_buffer.h"
#include "core/number.h"
#include "stator/error.h"
#include "stator/item.h"

namespace stator {

// Writes values in the packed form of core/packed.h, front to back:
//
//   Packer packer;
//   packer.AddName("tags");
//   const Packer::Container tags = packer.Open(Type::kStringSet);
//   packer.AddString("new");
//   packer.Close(tags);
//   Item item = packer.FinishItem();
//
// Packing never fails. What DynamoDB would refuse is packed as a value of Type::kInvalid that holds
// the error's text, and the operation that receives it reports it in its turn.
class Packer {
 public:
  struct Container {
    Type type;
    size_t start;
  };

  // Comes before each value of an item or a map. Names may come in any order, and the last of
  // two that are the same is kept.
  void AddName(std::string_view name);

  // Names with their values, packed already.
  void AddEntries(std::string_view packed) { bytes_.Append(packed); }

  void Add(ValueView value);
  void AddString(std::string_view text);
  void AddBinary(std::string_view bytes);
  void AddNumber(const Number& number);
  void AddNumber(std::string_view decimal);
  void AddBool(bool flag);
  void AddNull();
  void AddInvalid(const Error& error);

  // What is added between these two goes into a list, a map or a set.
  Container Open(Type type);
  void Close(Container container);

  // These leave the packer empty, and keep its buffer for the next use.
  Item FinishItem();        // After any number of names and values.
  Item FinishSortedItem();  // The same, if the names came in order and none came twice.
  Value FinishValue();      // After exactly one value.

 private:
  void AddScalar(Type type, std::string_view payload);
  void SortEntries(size_t start);
  Status SortMembers(Type set, size_t start);
  ValueView ViewFrom(Type type, size_t start) const;

  ByteBuffer bytes_;
};

}  // namespace stator
