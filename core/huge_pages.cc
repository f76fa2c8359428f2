#include "core/huge_pages.h"

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cstdint>

#include "core/memory_use.h"

namespace stator {

void AskForHugePagesAround([[maybe_unused]] const void* block) {
#ifdef MADV_HUGEPAGE
  constexpr uintptr_t kHugePageBytes = uintptr_t{2} << 20;
  constexpr uintptr_t kSegmentBytes = uintptr_t{32} << 20;
  // The numbers of the segments that have been asked for. One that is forgotten asks again.
  static std::array<std::atomic<uintptr_t>, 4096> asked;

  const uintptr_t segment = reinterpret_cast<uintptr_t>(block) / kSegmentBytes;
  const uintptr_t offset = reinterpret_cast<uintptr_t>(block) % kSegmentBytes;
  // A little early, since a page can be huge only if none of it has been touched.
  if (offset < kHugePageBytes * 3 / 4) return;
  std::atomic<uintptr_t>& slot = asked[segment % asked.size()];
  if (slot.load(std::memory_order_relaxed) == segment) return;
  if (MemoryInUsePerThread() < 2 * kHugePageBytes) return;
  slot.store(segment, std::memory_order_relaxed);
  // It is only advice, so a refusal does not matter.
  madvise(const_cast<char*>(static_cast<const char*>(block)) - offset, kSegmentBytes,
          MADV_HUGEPAGE);
#endif
}

}  // namespace stator
