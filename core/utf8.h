#pragma once

#include <string_view>

#include "core/bytes.h"

namespace stator {

[[gnu::always_inline]] inline bool IsAscii(std::string_view text) {
  constexpr size_t kWord = sizeof(uint64_t);
  constexpr uint64_t kTopBits = 0x8080'8080'8080'8080;
  if (text.size() <= kWord) return (LoadShort(text.data(), text.size()) & kTopBits) == 0;
  const auto word = [&](size_t at) { return LoadWord<uint64_t>(text.data() + at); };
  size_t at = 0;
  for (; at + 2 * kWord < text.size(); at += 2 * kWord) {
    if (((word(at) | word(at + kWord)) & kTopBits) != 0) return false;
  }
  const size_t last = text.size() - kWord;
  return ((word(std::min(at, last)) | word(last)) & kTopBits) == 0;
}

bool HasOnlyWellFormedCharacters(std::string_view text);

[[gnu::always_inline]] inline bool IsUtf8(std::string_view text) {
  return IsAscii(text) || HasOnlyWellFormedCharacters(text);
}

}  // namespace stator
