#include "core/measure.h"

#include <absl/strings/numbers.h>

#include <cstdint>
#include <string>

#include "core/blob.h"
#include "core/limits.h"
#include "core/packed.h"
#include "core/try.h"
#include "core/utf8.h"
#include "core/value_errors.h"

namespace stator {
namespace {

constexpr size_t kContainerOverhead = 3;
constexpr size_t kElementOverhead = 1;

Error ErrorHeldBy(ValueView invalid, Wording wording) {
  const std::string_view both = Payload(invalid);
  const size_t split = both.find(kBeforeCurrentWording);
  const bool takes_first = wording == Wording::kOlder || split == std::string_view::npos;
  return {.code = ErrorCode::kValidation,
          .message = std::string(takes_first ? both.substr(0, split) : both.substr(split + 1))};
}

// Adds up sizes in one walk over the packed bytes, and keeps the fault that stopped it.
class Tape {
 public:
  explicit Tape(Wording wording) : wording_(wording) {}

  bool AddValue(ValueView value, int level) {
    if (level > kMaxNestingLevels) return Refuse(errors::kNestedTooDeep);
    switch (value.type()) {
      case Type::kString:
        return AddText(Payload(value));
      case Type::kNumber:
      case Type::kBinary:
        size_ += Payload(value).size();
        return true;
      case Type::kBool:
      case Type::kNull:
        size_ += 1;
        return true;
      case Type::kList:
        size_ += kContainerOverhead;
        return AddElements(value, level + 1, kElementOverhead);
      case Type::kMap:
        size_ += kContainerOverhead;
        return AddEntries(value, level + 1, kElementOverhead);
      case Type::kStringSet:
      case Type::kNumberSet:
      case Type::kBinarySet:
        return AddElements(value, level, 0);
      case Type::kInvalid:
        fault_ = ErrorHeldBy(value, wording_);
        return false;
      case Type::kMissing:
        break;
    }
    return Refuse(errors::kEmptyAttributeValue);
  }

  bool AddEntries(ValueView map, int level, size_t overhead_each) {
    for (const auto& [name, value] : Entries(map)) {
      if (name.empty()) {
        return Refuse(wording_ == Wording::kOlder ? errors::kBareEmptyAttributeName
                                                  : errors::kEmptyAttributeName);
      }
      if (name.size() > kMaxAttributeNameBytes) return Refuse(errors::kAttributeNameTooLong);
      const bool is_text = value.type() == Type::kString && level <= kMaxNestingLevels;
      if (!AddText(name) || !(is_text ? AddText(Payload(value)) : AddValue(value, level)))
        return false;
      size_ += overhead_each;
    }
    return true;
  }

  Result<size_t> Reading() const {
    STATOR_TRY(fault_);
    return size_;
  }

 private:
  bool AddElements(ValueView container, int level, size_t overhead_each) {
    for (const ValueView element : Elements(container)) {
      if (!AddValue(element, level)) return false;
      size_ += overhead_each;
    }
    return true;
  }

  [[gnu::always_inline]] bool AddText(std::string_view text) {
    size_ += text.size();
    return IsUtf8(text) || Refuse(errors::kNotUtf8);
  }

  bool Refuse(const errors::ErrorText& text) {
    fault_ = text();
    return false;
  }

  Wording wording_;
  size_t size_ = 0;
  Status fault_;
};

}  // namespace

Result<size_t> MeasureValue(ValueView value, Wording wording, int level) {
  Tape tape(wording);
  tape.AddValue(value, level);
  return tape.Reading();
}

Result<size_t> MeasureItem(ValueView attributes, Wording wording) {
  Tape tape(wording);
  tape.AddEntries(attributes, 1, 0);
  return tape.Reading();
}

bool HasExponentOf32Bits(std::string_view decimal) {
  const size_t e = decimal.find_first_of("eE");
  if (e == std::string_view::npos) return true;
  int32_t exponent = 0;
  if (!absl::SimpleAtoi(std::string(decimal.substr(e + 1)), &exponent)) return false;
  const size_t point = decimal.find('.');
  return static_cast<int64_t>(point < e ? e - point - 1 : 0) - exponent <= INT32_MAX;
}

Status CheckValues(const Item& item, Wording wording) {
  if (item.empty() || Blob::Of(item)->valid()) return {};
  return MeasureItem(item.view(), wording).status();
}

}  // namespace stator
