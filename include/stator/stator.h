#pragma once

// All of Stator's C++ API. Start reading at Database. Include this file, and not its parts, whose
// names may change.
//
// Code that is written against it keeps working in later releases, unless CHANGELOG.md gives an
// upgrade step. The API grows in these ways, so leave room for them:
//
//   - A struct gains members, at its end and with defaults. So use no structured binding on one.
//   - An enum gains values, and a variant gains alternatives.
//   - A function gains overloads, and parameters with defaults.
//
// Layouts are not kept: compile against the headers of the library that you link. Types that are
// only declared here, such as Engine and Blob, are private.

#include "stator/database.h"
