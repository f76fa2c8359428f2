#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/counted.h"
#include "core/packed.h"
#include "core/prefetch.h"
#include "stator/item.h"

namespace stator {

// The bytes of an item, in one allocation that never changes.
//
//   | references | length | DynamoDB size | packed attributes (core/packed.h) |
//
// An Item owns a reference to a Blob. A `const Blob*` borrows one, and is null for "no item".
// Because a blob never changes, a table, its indexes and its forks can all point at the same one,
// and a transaction can tell that an item is unchanged from its address.
class Blob : public Counted {
 public:
  // `attributes` is the payload of a packed map.
  static Item Make(std::string_view attributes);
  // The same for attributes that `write` is about to put in place, which saves copying them.
  static Item Make(size_t length, absl::FunctionRef<void(char*)> write);
  // The same for attributes that are known to be valid, and to have this size by DynamoDB's rules.
  static Item MakeMeasured(std::string_view attributes, size_t size_bytes);
  // An item that keeps other items alive beside its own attributes, without copying them. That is
  // how a stream's record holds its images. A link's name must be a constant, and no attribute's.
  struct Link {
    std::string_view name;
    Item item;
  };
  static Item MakeLinked(const Item& item, std::span<const Link> links);
  static void Destroy(const Blob* blob);

  static const Blob* Of(const Item& item) { return item.blob_; }
  // Detach and Adopt move a reference out of an Item and back in.
  static const Blob* Detach(Item item) { return std::exchange(item.blob_, nullptr); }
  static Item Adopt(const Blob* blob) {
    Item item;
    item.blob_ = blob;
    return item;
  }

  // Another reference to this very blob.
  Item Share() const {
    Retain();
    return Adopt(this);
  }
  // An equal item, for a reader of one key to take away. A small one is copied: readers that all
  // bump the count of a hot item would fight over its cache line. A page shares its items instead,
  // since their counts are on many lines and copying would double its time.
  Item Snapshot() const;

  // Starts to load a small blob whole. Otherwise its header would have to arrive, to give the
  // length, before the rest could be asked for.
  static const Blob* Prefetch(const Blob* blob) {
    PrefetchLines(blob, 4);
    return blob;
  }

  ValueView view() const { return Packed::View(Type::kMap, attributes()); }
  ValueView operator[](std::string_view name) const { return view()[name]; }
  std::string_view attributes() const { return {reinterpret_cast<const char*>(this + 1), length_}; }

  // Empty but for a blob from MakeLinked.
  std::span<const Link> links() const;
  // The form in which an item is written to a file: each link is a binary attribute, which holds
  // the linked item's packed attributes.
  Item Flattened() const;

  // False if DynamoDB would refuse one of the values. Such a blob is never stored.
  bool valid() const { return size_bytes_ != 0; }
  // By DynamoDB's rules, with the linked items.
  size_t size_bytes() const { return size_bytes_; }

 private:
  Blob(size_t length, size_t size_bytes);
  // Links follow the attributes, at this distance from the blob's start.
  static size_t LinksAt(size_t length) {
    return (sizeof(Blob) + length + alignof(Link) - 1) / alignof(Link) * alignof(Link);
  }
  // With room for its attributes.
  static Blob* New(size_t length, size_t size_bytes);
  char* room() { return reinterpret_cast<char*>(this + 1); }

  uint32_t length_;
  uint32_t size_bytes_ : 30;
  uint32_t link_count_ : 2 = 0;
};

}  // namespace stator
