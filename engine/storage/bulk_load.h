#pragma once

// Adds any number of tables and items to a database, all of them or none.
//
// A transaction would hold every write twice, and must fit in one log record. A load is instead
// made in a draft, which starts as a fork and finally takes the place of the database's tables:
//
//   database   [ waits . . . . . . . . . . . . . . . . . ]  the draft's tables
//   draft      fork, create, put, put, put ...  checkpoint
//
// The draft has no log. A data folder gets it as one checkpoint, so each item is written once.

#include <memory>
#include <string_view>

#include "stator/database.h"

namespace stator {

class BulkLoad {
 public:
  // What a key held before a put.
  struct Earlier {
    Item item{};                // Empty if nothing.
    bool is_from_load = false;  // Or else the database had it.
  };

  // Fails if PutItem would refuse `item` for that table. It writes nothing.
  static Status Check(Database& database, std::string_view table, const Item& item);

  // Until the load is destroyed, every call to `database` waits. Make them on draft().
  explicit BulkLoad(Database& database);
  ~BulkLoad();

  Database& draft() { return draft_; }

  // `item` must be one that PutItem would take, and `table` must be in the draft. The item is never
  // put over one from this load, nor over a different one unless `overwrite`. It uses no capacity.
  Result<Earlier> Put(std::string_view table, const Item& item, bool overwrite);

  // After a failure the folder holds the whole load or none of it, and the database must be closed.
  Status Finish();

 private:
  struct Hold;

  std::unique_ptr<Hold> hold_;
  Database draft_;
};

}  // namespace stator
