#pragma once

// Names and keys are short, and a call to memcmp costs more than comparing one. These compare a
// word at a time, inline. The last word overlaps the one before it, so no bytes are left over.
//
// Here and in a few other places inlining is forced, since GCC may stop of itself in a large unit.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace stator {

template <typename Word>
Word LoadWord(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// Up to eight bytes as one word, in which some may appear twice. Of two texts of one length,
// the lower has the lower word.
[[gnu::always_inline]] inline uint64_t LoadShort(const char* bytes, size_t size) {
  static_assert(std::endian::native == std::endian::little);
  if (size >= sizeof(uint32_t)) {
    const uint64_t first = __builtin_bswap32(LoadWord<uint32_t>(bytes));
    return first << 32 | __builtin_bswap32(LoadWord<uint32_t>(bytes + size - sizeof(uint32_t)));
  }
  if (size == 0) return 0;
  const auto byte = [&](size_t i) -> uint64_t { return static_cast<uint8_t>(bytes[i]); };
  return byte(0) << 16 | byte(size / 2) << 8 | byte(size - 1);
}

// Negative, zero or positive, as std::string_view::compare is.
[[gnu::always_inline]] inline int CompareBytes(std::string_view left, std::string_view right) {
  constexpr size_t kWord = sizeof(uint64_t);
  const size_t size = std::min(left.size(), right.size());
  uint64_t ours = 0;
  uint64_t theirs = 0;
  if (size <= kWord) {
    ours = LoadShort(left.data(), size);
    theirs = LoadShort(right.data(), size);
  } else {
    for (size_t next = 0; next < size && ours == theirs; next += kWord) {
      const size_t at = std::min(next, size - kWord);
      ours = __builtin_bswap64(LoadWord<uint64_t>(left.data() + at));
      theirs = __builtin_bswap64(LoadWord<uint64_t>(right.data() + at));
    }
  }
  if (ours != theirs) return ours < theirs ? -1 : 1;
  return static_cast<int>(left.size() > size) - static_cast<int>(right.size() > size);
}

[[gnu::always_inline]] inline bool StartsWith(std::string_view text, std::string_view start) {
  constexpr size_t kWord = sizeof(uint64_t);
  const size_t size = start.size();
  if (text.size() < size) return false;
  if (size < kWord) return LoadShort(text.data(), size) == LoadShort(start.data(), size);
  const auto agree = [&](size_t at) {
    return LoadWord<uint64_t>(text.data() + at) == LoadWord<uint64_t>(start.data() + at);
  };
  for (size_t at = 0; at + kWord < size; at += kWord) {
    if (!agree(at)) return false;
  }
  return agree(size - kWord);
}

[[gnu::always_inline]] inline bool SameBytes(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  if (left.empty()) return true;
  // Names that differ nearly always do so at one end.
  if (left.front() != right.front() || left.back() != right.back()) return false;
  return left.size() <= 2 || StartsWith(left, right);
}

// For a std::map of names.
struct ByteOrder {
  using is_transparent = void;
  [[gnu::always_inline]] bool operator()(std::string_view left, std::string_view right) const {
    return CompareBytes(left, right) < 0;
  }
};

}  // namespace stator
