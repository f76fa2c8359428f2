#pragma once

#include "expr/partiql/reader.h"
#include "expr/update.h"

namespace stator::expr::partiql {

// The rule `changes` of expr/partiql/statement.h: an UPDATE's SET and REMOVE clauses.
Update ParseChanges(Reader& reader);

}  // namespace stator::expr::partiql
