#include "core/allocator.h"

#include <dlfcn.h>

#include <cstdlib>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/huge_pages.h"
#include "core/invariant.h"
#include "core/memory_use.h"
#include "core/spare_blocks.h"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define STATOR_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define STATOR_SANITIZED
#endif
#endif

namespace stator {
namespace {

struct Heap {
  void* (*allocate)(size_t) = std::malloc;
  void (*free)(void*) = std::free;
  void (*collect)(bool force) = nullptr;

  bool is_mimalloc() const { return collect != nullptr; }
};

Heap LoadHeap() {
#ifndef STATOR_SANITIZED
  if (void* library = dlopen("libmimalloc.so.2", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE)) {
    const Heap heap{reinterpret_cast<decltype(Heap::allocate)>(dlsym(library, "mi_malloc")),
                    reinterpret_cast<decltype(Heap::free)>(dlsym(library, "mi_free")),
                    reinterpret_cast<decltype(Heap::collect)>(dlsym(library, "mi_collect"))};
    if (heap.allocate != nullptr && heap.free != nullptr) return heap;
  }
#endif
  return {};
}

const Heap& TheHeap() {
  static const Heap kHeap = LoadHeap();
  return kHeap;
}

// This has no destructor, so it is still there for an item that a thread frees as it ends.
thread_local constinit SpareBlocks spares;

[[gnu::noinline]] void* AllocateFromHeap(size_t size) {
  void* memory = TheHeap().allocate(size);
  STATOR_INVARIANT(memory != nullptr && "out of memory");
  thread_local unsigned calls = 0;  // Asking reads other threads' tallies, so it is kept rare.
  if (++calls % 32 == 0 && TheHeap().is_mimalloc()) AskForHugePagesAround(memory);
  return memory;
}

[[gnu::noinline]] void FreeToHeap(void* memory, [[maybe_unused]] size_t size) {
  TheHeap().free(memory);
#ifndef STATOR_SANITIZED  // A sanitizer must see every free.
  // Otherwise blocks of a size that is no longer wanted would take up the room for good.
  if (size <= SpareBlocks::kLargest) spares.FreeAll(TheHeap().free);
  struct RoomForSpares {
    RoomForSpares() { spares.Reset(size_t{64} << 10, TheHeap().free); }
    ~RoomForSpares() { spares.Reset(0, TheHeap().free); }
  };
  thread_local const RoomForSpares kUntilThreadEnds;
#endif
}

// A sanitizer must also know exactly where a block ends.
size_t BlockSize(size_t bytes) {
#ifdef STATOR_SANITIZED
  return bytes;
#else
  return SpareBlocks::RoundUp(bytes);
#endif
}

}  // namespace

void* Allocate(size_t bytes) {
  CountMemory(static_cast<int64_t>(bytes));
  void* spare = spares.Take(BlockSize(bytes));
  return spare != nullptr ? spare : AllocateFromHeap(BlockSize(bytes));
}

void Free(void* memory, size_t bytes) {
  CountMemory(-static_cast<int64_t>(bytes));
  if (!spares.Keep(memory, BlockSize(bytes))) FreeToHeap(memory, BlockSize(bytes));
}

void ReturnFreeMemory() {
  spares.FreeAll(TheHeap().free);  // Each would keep a whole segment of the heap.
  if (TheHeap().is_mimalloc()) return TheHeap().collect(/*force=*/true);
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace stator
