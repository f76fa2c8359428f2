#pragma once

#include <cstdio>
#include <cstdlib>

// Stands for a body that `scripts/course start` has taken out.
#define STATOR_UNWRITTEN()                                                                \
  (std::fprintf(stderr, "Not written yet: %s, at %s:%d\n", __func__, __FILE__, __LINE__), \
   std::abort())
