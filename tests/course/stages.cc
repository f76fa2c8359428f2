// Runs one stage, such as: course_btree btree split

#include "tests/course/stages.h"

#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <exception>
#include <iostream>

#include "fuzz/fuzzers.h"
#include "tests/wal/simulated_file.h"

namespace stator::course {
namespace {

// Prints the addresses of the calls under way, which scripts/course turns into names and lines.
void PrintStack(int signal) {
  std::array<void*, 40> calls{};
  backtrace_symbols_fd(calls.data(), backtrace(calls.data(), calls.size()), STDERR_FILENO);
  std::raise(signal);
}

// That includes the SIGTERM that ends a hang.
void PrintStackOnSignals() {
  static std::array<char, 1 << 16> spare_stack;  // The fault may be a recursion without end.
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  void* unused = nullptr;
  backtrace(&unused, 1);  // The first call allocates, which a broken heap would not allow.
  struct sigaction action {};
  action.sa_handler = PrintStack;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGTERM}) {
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

void RunFuzzer(void (*fuzzer)(std::string_view), int runs, int most_bytes,
               std::string_view favoured) {
  for (int run = 1; run <= runs; ++run) {
    wal::Dice dice(run);
    std::string input(most_bytes * run / runs, '\0');
    for (char& byte : input) {
      const bool is_favoured = !favoured.empty() && run % 2 == 0 && !dice.OneIn(4);
      byte = is_favoured ? favoured[dice.Below(favoured.size())] : static_cast<char>(dice.Roll());
    }
    NewScene("Run ", run, " of the fuzzer");
    fuzzer(input);
  }
}

// These bytes choose the steps of transactions, and so few keys that those often meet.
void RunDatabaseFuzzer() { RunFuzzer(fuzz::FuzzDatabase, 60, 2500, "\x0A\x0C\x0D\x0E\x09"); }

}  // namespace stator::course

int main(int count, char** arguments) {
  namespace course = stator::course;
  std::map<std::string, course::Stages> assignments = {
      {"btree", course::TreeStages()},
      {"indexes", course::IndexStages()},
      {"transactions", course::TransactionStages()},
      {"log", course::LogStages()}};
  if (count != 3 || !assignments[arguments[1]].contains(arguments[2])) {
    std::cerr << "Name an assignment and one of its stages, as in tests/course/assignments.json\n";
    return 2;
  }
  course::PrintStackOnSignals();
  // A student's own prints must keep their places in the story.
  static_cast<void>(std::setvbuf(stdout, nullptr, _IONBF, 0));
  stator::fuzz::narrating = true;
  try {
    assignments[arguments[1]][arguments[2]]();
  } catch (const std::exception& error) {
    stator::fuzz::Fail(error.what());
  }
  std::cout << "\nThe stage has passed.\n";
}
