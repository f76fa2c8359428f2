#include "core/bytes.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "core/utf8.h"

namespace stator {
namespace {

// Texts of each length up to five words, each with one odd byte in every place.
std::vector<std::string> TextsWithOneOddByte() {
  std::vector<std::string> texts = {""};
  for (size_t size = 1; size <= 40; ++size) {
    for (size_t at = 0; at < size; ++at) {
      for (const char odd : {'\0', '\xFF'}) texts.emplace_back(size, 'm')[at] = odd;
    }
  }
  return texts;
}

TEST(BytesTest, OrderIsThatOfStrings) {
  const std::vector<std::string> texts = TextsWithOneOddByte();
  for (const std::string& left : texts) {
    for (const std::string& right : texts) {
      ASSERT_TRUE((CompareBytes(left, right) <=> 0) == (left <=> right)) << left << ", " << right;
      ASSERT_EQ(SameBytes(left, right), left == right) << left << ", " << right;
    }
  }
}

TEST(BytesTest, AHighByteAnywhereIsNotAscii) {
  for (const std::string& text : TextsWithOneOddByte()) {
    EXPECT_EQ(IsAscii(text), text.find('\xFF') == std::string::npos) << text;
  }
}

}  // namespace
}  // namespace stator
