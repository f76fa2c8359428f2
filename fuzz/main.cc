// libFuzzer's entry points. All the fuzzers are in one program, so that it is linked only once:
//
//   stator_fuzz --fuzzer=NAME [libFuzzer's flags] [CORPUS FOLDER... | INPUT FILE...]

#include <array>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <span>
#include <string>

#include "fuzz/fuzzers.h"
#include "fuzz/json_mutator.h"

namespace stator::fuzz {
namespace {

struct Fuzzer {
  std::string_view name;
  void (*run)(std::string_view input);
};

constexpr auto kFuzzers = std::to_array<Fuzzer>({
    {"btree", FuzzBTree},
    {"database", FuzzDatabase},
    {"expression", FuzzExpression},
    {"files", FuzzFiles},
    {"http", FuzzHttp},
    {"key", FuzzKey},
    {"number", FuzzNumber},
    {"partiql", FuzzPartiql},
    {"storage", FuzzStorage},
    {"wire", FuzzWire},
});

Fuzzer chosen_fuzzer;

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char** const* argv) {
  for (const char* argument : std::span(*argv, *argc)) {
    for (const Fuzzer& fuzzer : kFuzzers) {
      if (argument == "--fuzzer=" + std::string(fuzzer.name)) chosen_fuzzer = fuzzer;
    }
  }
  if (chosen_fuzzer.run != nullptr) return 0;
  std::cerr << "Give --fuzzer=NAME, which is one of:";
  for (const Fuzzer& fuzzer : kFuzzers) std::cerr << ' ' << fuzzer.name;
  std::cerr << '\n';
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen_fuzzer.run({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  char* const text = reinterpret_cast<char*>(data);
  const bool has_json = std::string_view(text, size).find("{\"") != std::string_view::npos;
  if (!has_json || seed % 8 == 0) return LLVMFuzzerMutate(data, size, max_size);
  return MutateJson({text, size}, seed).copy(text, max_size);
}

}  // namespace stator::fuzz
