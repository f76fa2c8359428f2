#pragma once

// `stator serve --trigger TABLE=URL`: posts a table's changes to a Lambda function on this machine,
// such as one under `sam local start-lambda` or the runtime interface emulator.

#include <atomic>
#include <string>
#include <thread>

#include "engine/wire/lambda_event.h"
#include "stator/database.h"

namespace stator::app {

struct TriggerFlag {
  // Fails unless `text` is TABLE=http://HOST[:PORT][/PATH].
  static Result<TriggerFlag> Parse(const std::string& text);

  std::string table;
  std::string url;
  std::string host;
  std::string port;
  std::string path;
};

// Posts from a thread of its own until it is destroyed. As Lambda does by default, it tries a batch
// again until that succeeds, and holds back the later ones. It reports failures on stderr.
class LambdaPoster {
 public:
  // Changes that were made before this are passed over.
  LambdaPoster(Database& database, TriggerFlag flag);
  ~LambdaPoster();

 private:
  void Run();
  // Posts the next batch, and gives whether there was one.
  Result<bool> DeliverBatch();

  Database& database_;
  const TriggerFlag flag_;
  Trigger trigger_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace stator::app
