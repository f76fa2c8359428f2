#pragma once

#include <cstdint>
#include <functional>

#include "index/catalog.h"
#include "stator/database.h"
#include "wal/recovery.h"

namespace stator {

struct FolderContents {
  Catalog tables;
  wal::Recovered files;
};

// What OpenCopyOfFolder starts from. `on_record` is told the size of each record.
Result<FolderContents> ReadFolder(const Options& options,
                                  const std::function<void(uint64_t)>& on_record = nullptr);

// A database in memory that starts with `tables`.
Database DatabaseHolding(Catalog tables, Options options);

}  // namespace stator
