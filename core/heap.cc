#include "core/heap.h"

#include <dlfcn.h>

#include <initializer_list>

#ifdef STATOR_HAS_OWN_MIMALLOC
extern "C" {
void* mi_malloc(size_t bytes);
void mi_free(void* memory);
void mi_collect(bool force);
}
#endif

namespace stator {

Heap LoadHeap() {
#if defined(STATOR_HAS_OWN_MIMALLOC)
  return {mi_malloc, mi_free, mi_collect};
#elif defined(__linux__) && !defined(STATOR_SANITIZED)
  // Not on macOS, where merely loading it replaces the host's malloc.
  for (const char* file : {"libmimalloc.so.2", "libmimalloc.so.3"}) {
    void* library = dlopen(file, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (library == nullptr) continue;
    const Heap heap{reinterpret_cast<decltype(Heap::allocate)>(dlsym(library, "mi_malloc")),
                    reinterpret_cast<decltype(Heap::free)>(dlsym(library, "mi_free")),
                    reinterpret_cast<decltype(Heap::collect)>(dlsym(library, "mi_collect"))};
    if (heap.allocate != nullptr && heap.free != nullptr) return heap;
  }
#endif
  return {};
}

}  // namespace stator
