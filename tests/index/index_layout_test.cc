#include "index/index_layout.h"

#include <gtest/gtest.h>

namespace stator {
namespace {

using namespace std::string_literals;

bool Passes(const std::string& value, SortTest test, const std::string& operand,
            const std::string& upper) {
  switch (test) {
    case SortTest::kEqual:
      return value == operand;
    case SortTest::kLess:
      return value < operand;
    case SortTest::kLessOrEqual:
      return value <= operand;
    case SortTest::kGreater:
      return value > operand;
    case SortTest::kGreaterOrEqual:
      return value >= operand;
    case SortTest::kBetween:
      return operand <= value && value <= upper;
    case SortTest::kBeginsWith:
      break;
  }
  return value.starts_with(operand);
}

const std::vector<std::string> kAwkwardBytes = {"\0"s, "a", "a\0"s, "a\0\xFF"s, "ab", "\xFF"};

// Tests the attribute y, with x fixed, against every pair of values that the two could have.
void ExpectExactRange(const IndexLayout& layout, SortTest test, const std::string& operand) {
  const std::string upper = "ab";
  const Item operands = {{"x", Value::Binary("a")}, {"y", Value::Binary(operand)}};
  const std::vector<ValueView> values = {operands["x"], operands["y"]};
  const KeyRange range = layout.SortRange(values, test, Value::Binary(upper));
  for (const std::string& x : kAwkwardBytes) {
    for (const std::string& y : kAwkwardBytes) {
      const Item item = {{"p", 1}, {"x", Value::Binary(x)}, {"y", Value::Binary(y)}, {"id", "z"}};
      std::string partition;
      std::string sort;
      ASSERT_TRUE(layout.EncodeKey(item.view(), partition, sort));
      EXPECT_EQ(range.Contains(sort), x == "a" && Passes(y, test, operand, upper)) << item;
    }
  }
}

TEST(IndexLayout, ASortRangeHoldsJustTheKeysThatPassItsTest) {
  const IndexLayout ends_with_y{
      .key = {{"p", Type::kNumber}, {"x", Type::kBinary}, {"y", Type::kBinary}},
      .partition_count = 1,
      .sort_count = 2};
  IndexLayout with_tie_breaker = ends_with_y;
  with_tie_breaker.key.push_back({"id", Type::kString});

  for (int test = 0; test <= static_cast<int>(SortTest::kBeginsWith); ++test) {
    for (const std::string& operand : kAwkwardBytes) {
      ExpectExactRange(ends_with_y, static_cast<SortTest>(test), operand);
      ExpectExactRange(with_tie_breaker, static_cast<SortTest>(test), operand);
    }
  }
}

TEST(IndexLayout, PartitionAttributesDoNotRunTogether) {
  const IndexLayout layout{.key = {{"x", Type::kString}, {"y", Type::kString}},
                           .partition_count = 2};
  const auto encode = [&](const Value& x, const Value& y) {
    return layout.EncodePartition(std::vector<ValueView>{x, y});
  };
  EXPECT_NE(encode("a", "bc"), encode("ab", "c"));
}

TEST(IndexLayout, AnExcerptHasTheSizeOfTheSameItemMadeAnew) {
  const IndexLayout layout{.key = {{"id", Type::kNumber}}, .projected = {{"id", "list", "text"}}};
  const Value list = Value::List({1, "two"});
  const Item item = {{"id", 12345}, {"left out", "x"}, {"list", list}, {"text", "héllo"}};
  const Item projected = {{"id", 12345}, {"list", list}, {"text", "héllo"}};
  const Item key = {{"id", 12345}};
  EXPECT_EQ(layout.Project(*Blob::Of(item)), projected);
  EXPECT_EQ(layout.Project(*Blob::Of(item)).size_bytes(), projected.size_bytes());
  EXPECT_EQ(layout.KeyItem(*Blob::Of(item)).size_bytes(), key.size_bytes());
}

}  // namespace
}  // namespace stator
