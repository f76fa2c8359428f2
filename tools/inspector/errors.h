#pragma once

// What the inspector refuses. These are Stator's own words.

#include "core/error_text.h"

namespace stator::errors {

inline constexpr ErrorText kNotInInspector{ErrorCode::kUnknownOperation,
                                           "The inspector has nothing at '{}'. It is at /ui/"};
inline constexpr ErrorText kNoDatabaseToInspect{ErrorCode::kResourceNotFound,
                                                "There is no database named '{}'"};
inline constexpr ErrorText kNoTableToInspect{ErrorCode::kResourceNotFound,
                                             "There is no table named '{}'"};
inline constexpr ErrorText kNoIndexToInspect{ErrorCode::kResourceNotFound,
                                             "The table '{}' has no index named '{}'"};
inline constexpr auto kNeedsKeyValue = Validation("The key needs a value of type {} for '{}'");
inline constexpr auto kNotAPlaceInIndex = Validation("The page's start is not a key of this index");
inline constexpr auto kInspectorOnlyReads =
    Validation("A link or a refresh only reads. To write, submit the statement");
inline constexpr auto kTooManyScratchWrites = Validation("A scratch fork takes up to {} writes");
inline constexpr auto kBadFanout = Validation("A node holds from {} to {} entries");
inline constexpr auto kTooLargeToRebuild =
    Validation("Only a partition of up to {} items can be rebuilt with smaller nodes");

}  // namespace stator::errors
