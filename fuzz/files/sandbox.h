#pragma once

// Some readers take only a path. These keep them within a temporary folder.

#include <filesystem>
#include <string>
#include <string_view>

#include "tests/wal/scratch_folder.h"

namespace stator::fuzz {

// The folder lasts as long as this object, so no input sees the files of another.
class Sandbox {
 public:
  // `name` is ours, and never comes from the input.
  std::filesystem::path PathOf(std::string_view name) const;
  // Makes the folders on the way, and gives the file's path.
  std::filesystem::path Write(std::string_view name, std::string_view bytes) const;

 private:
  ScratchFolder folder_;
};

// Whether a workload or a mapping has a `model`, which could be any file on this machine.
bool RefersToAFile(const std::string& yaml);

}  // namespace stator::fuzz
