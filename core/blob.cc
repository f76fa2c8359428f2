#include "core/blob.h"

#include <cstring>
#include <memory>
#include <new>

#include "core/allocator.h"
#include "core/invariant.h"
#include "core/measure.h"
#include "core/packer.h"
#include "core/value_errors.h"

namespace stator {
namespace {

constexpr size_t kLongestBlob = size_t{1} << 28;

// Stands for an item that no blob can hold, so that the operation which receives it refuses it.
Item TooLargeItem() {
  Packer packer;
  packer.AddName("item");
  packer.AddInvalid(errors::kItemTooLarge());
  return packer.FinishItem();
}

}  // namespace

Blob::Blob(size_t length, size_t size_bytes)
    : length_(static_cast<uint32_t>(length)), size_bytes_(static_cast<uint32_t>(size_bytes)) {}

Blob* Blob::New(size_t length, size_t size_bytes) {
  return new (Allocate(sizeof(Blob) + length)) Blob(length, size_bytes);
}

void Blob::Destroy(const Blob* blob) {
  size_t bytes = sizeof(Blob) + blob->length_;
  if (blob->link_count_ != 0) [[unlikely]] {
    std::ranges::destroy(blob->links());
    bytes = LinksAt(blob->length_) + blob->links().size_bytes();
  }
  Free(const_cast<Blob*>(blob), bytes);
}

Item Blob::MakeLinked(const Item& item, std::span<const Link> links) {
  if (links.empty()) return item;
  const std::string_view attributes = Of(item)->attributes();
  size_t size_bytes = item.size_bytes();
  for (const Link& link : links) size_bytes += link.item.size_bytes();
  const size_t links_at = LinksAt(attributes.size());
  char* const memory = static_cast<char*>(Allocate(links_at + links.size_bytes()));
  auto* blob = new (memory) Blob(attributes.size(), size_bytes);
  blob->link_count_ = links.size();
  STATOR_INVARIANT(blob->link_count_ == links.size());
  attributes.copy(blob->room(), attributes.size());
  std::uninitialized_copy(links.begin(), links.end(), reinterpret_cast<Link*>(memory + links_at));
  return Adopt(blob);
}

std::span<const Blob::Link> Blob::links() const {
  if (link_count_ == 0) return {};
  const char* const start = reinterpret_cast<const char*>(this) + LinksAt(length_);
  return {reinterpret_cast<const Link*>(start), link_count_};
}

Item Blob::Flattened() const {
  if (link_count_ == 0) return Share();
  Packer packer;
  for (const auto& [name, value] : Entries(view())) {
    packer.AddName(name);
    packer.Add(value);
  }
  for (const Link& link : links()) {
    packer.AddName(link.name);
    packer.AddBinary(Of(link.item)->attributes());
  }
  return packer.FinishItem();
}

Item Blob::Make(std::string_view attributes) {
  return Make(attributes.size(), [&](char* room) { attributes.copy(room, attributes.size()); });
}

Item Blob::Make(size_t length, absl::FunctionRef<void(char*)> write) {
  if (length == 0) return {};
  if (length > kLongestBlob) return TooLargeItem();
  Blob* blob = New(length, 0);
  write(blob->room());
  if (const Result<size_t> size = MeasureItem(blob->view()); size.ok()) blob->size_bytes_ = *size;
  return Adopt(blob);
}

Item Blob::MakeMeasured(std::string_view attributes, size_t size_bytes) {
  Blob* blob = New(attributes.size(), size_bytes);
  // Not memcpy: for a length that it knows to be small, GCC picks a slow string instruction.
  std::memmove(blob->room(), attributes.data(), attributes.size());
  return Adopt(blob);
}

Item Blob::Snapshot() const {
  constexpr size_t kLargestCopy = 2048;
  if (length_ > kLargestCopy || link_count_ != 0) return Share();
  return MakeMeasured(attributes(), size_bytes_);
}

}  // namespace stator
