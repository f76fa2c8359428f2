#include "core/huge_pages.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "core/memory_use.h"

namespace stator {
namespace {

constexpr size_t kMiB = size_t{1} << 20;

// Linux lists the flag "hg" for a mapping that has asked.
bool HasAskedForHugePages(const char* address) {
  std::ifstream mappings("/proc/self/smaps");
  bool is_ours = false;
  for (std::string line; std::getline(mappings, line);) {
    if (is_ours && line.starts_with("VmFlags:")) return line.find(" hg") != std::string::npos;
    uintptr_t start = 0;
    uintptr_t end = 0;
    char dash = 0;
    if (std::istringstream(line) >> std::hex >> start >> dash >> end && dash == '-') {
      const auto number = reinterpret_cast<uintptr_t>(address);
      is_ours = start <= number && number < end;
    }
  }
  return false;
}

TEST(HugePages, ASegmentAsksOnlyOnceItAndTheDataHaveGrown) {
  if (!std::filesystem::exists("/sys/kernel/mm/transparent_hugepage")) GTEST_SKIP();
  constexpr size_t kSegment = 32 * kMiB;
  void* const room = mmap(nullptr, 3 * kSegment, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(room, MAP_FAILED);
  const char* const segment =
      static_cast<char*>(room) + kSegment - reinterpret_cast<uintptr_t>(room) % kSegment;

  AskForHugePagesAround(segment + 2 * kMiB);
  EXPECT_FALSE(HasAskedForHugePages(segment));

  const CountedMemory much_data(1024 * kMiB);
  AskForHugePagesAround(segment + kMiB);
  EXPECT_FALSE(HasAskedForHugePages(segment));
  AskForHugePagesAround(segment + 2 * kMiB);
  EXPECT_TRUE(HasAskedForHugePages(segment + kSegment - 1));
  EXPECT_FALSE(HasAskedForHugePages(segment + kSegment));
  munmap(room, 3 * kSegment);
}

}  // namespace
}  // namespace stator
