#pragma once

// What can be wrong with a number, a value or an item. These texts are AWS's, like those in
// engine/errors/. They are here because the public Value and Item give them with no database.

#include "core/error_text.h"

namespace stator::errors {

inline constexpr auto kEmptyNumber =
    Validation("The parameter cannot be converted to a numeric value");
inline constexpr auto kNotANumber =
    Validation("The parameter cannot be converted to a numeric value: {}");
inline constexpr auto kTooManyDigits =
    Validation("Attempting to store more than 38 significant digits in a Number");
inline constexpr auto kNumberOverflow = Validation(
    "Number overflow. Attempting to store a number with magnitude larger than supported range");
inline constexpr auto kNumberUnderflow = Validation(
    "Number underflow. Attempting to store a number with magnitude smaller than supported range");

inline constexpr auto kEmptyStringSet =
    Validation("One or more parameter values were invalid: An string set  may not be empty");
inline constexpr auto kEmptyNumberSet =
    Validation("One or more parameter values were invalid: An number set  may not be empty");
inline constexpr auto kEmptyBinarySet =
    Validation("One or more parameter values were invalid: Binary sets should not be empty");
inline constexpr auto kDuplicateStrings = Validation(
    "One or more parameter values were invalid: Input collection [{}] contains duplicates.");
inline constexpr auto kDuplicateNumbers = Validation("Input collection contains duplicates");
inline constexpr auto kDuplicateUnnamedMembers =
    Validation("One or more parameter values were invalid: Input collection contains duplicates.");
inline constexpr auto kDuplicateBinaries = Validation(
    "One or more parameter values were invalid: Input collection [{}]of type BS contains "
    "duplicates.");

inline constexpr auto kItemTooLarge = Validation("Item size has exceeded the maximum allowed size");
inline constexpr auto kEmptyAttributeValue = Validation(
    "Supplied AttributeValue is empty, must contain exactly one of the supported datatypes");

inline constexpr auto kNestedTooDeep = Validation(
    "Nesting Levels have exceeded supported limits: Attributes in the item have nested levels "
    "beyond supported limit");
inline constexpr auto kEmptyAttributeName =
    Validation("One or more parameter values were invalid: Empty attribute name");
inline constexpr auto kBareEmptyAttributeName = Validation("Empty attribute name");
inline constexpr auto kAttributeNameTooLong =
    Validation("Attribute name is too large, must be less than 65536 bytes");
inline constexpr auto kNotUtf8 = Validation(
    "One or more parameter values were invalid: A string or a name is not valid UTF-8. Use a "
    "binary value for raw bytes");

}  // namespace stator::errors
