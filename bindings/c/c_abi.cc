// An exception must not unwind into C, so each function here catches all that it can meet.

#include <cstdlib>
#include <cstring>
#include <exception>
#include <string_view>

#include "core/error_text.h"
#include "engine/wire/session.h"
#include "engine/wire/shape.h"
#include "engine/wire/shape_reader.h"
#include "stator/options.h"
#include "stator/stator_c.h"

namespace stator::wire {

// The members of stator/options.h that stator_open takes as JSON.

template <>
inline constexpr auto kSpellings<SyncMode> = std::to_array<Spelling<SyncMode>>({
    {SyncMode::kAlways, "always"},
    {SyncMode::kInterval, "interval"},
    {SyncMode::kNever, "never"},
});

void Describe(auto& shape, Options& options) {
  shape.Optional("Region", options.region);
  shape.Optional("Sync", options.sync);
}

}  // namespace stator::wire

struct stator_database {  // NOLINT(readability-identifier-naming)
  stator::Database database;
};

namespace {

constexpr auto kNullArgument = stator::errors::Validation("stator_call was given a null {}");

// False if memory has run out.
bool HandOver(std::string_view text, char** destination) noexcept {
  if (destination == nullptr) return true;
  *destination = strndup(text.data(), text.size());
  return *destination != nullptr;
}

// Throws if they are refused.
stator::Options OptionsFrom(const char* data_dir, const char* json) {
  stator::Options options{.data_dir = data_dir != nullptr ? data_dir : ""};
  if (json == nullptr) return options;
  stator::wire::JsonParser parser;
  stator::wire::ShapeReader().Read(parser.Parse(json).value(), options).ThrowIfError();
  return options;
}

stator::wire::Reply Answer(stator_database* database, const char* target, const char* request) {
  thread_local stator::wire::Session session;
  if (database == nullptr) return session.Refuse(kNullArgument("database"));
  if (target == nullptr) return session.Refuse(kNullArgument("target"));
  if (request == nullptr) return session.Refuse(kNullArgument("request"));
  return session.Call(database->database, target, request);
}

}  // namespace

stator_database* stator_open(const char* data_dir, const char* options, char** error) {
  if (error != nullptr) *error = nullptr;
  try {
    return new stator_database{stator::Database(OptionsFrom(data_dir, options))};
  } catch (const std::exception& failure) {
    HandOver(failure.what(), error);
    return nullptr;
  }
}

stator_database* stator_fork(stator_database* database) {
  try {
    return database != nullptr ? new stator_database{database->database.Fork()} : nullptr;
  } catch (const std::exception&) {
    return nullptr;
  }
}

void stator_close(stator_database* database) { delete database; }

int stator_call(stator_database* database, const char* target, const char* request, char** reply) {
  constexpr int kInternalError = 500;
  if (reply != nullptr) *reply = nullptr;
  try {
    const stator::wire::Reply answer = Answer(database, target, request);
    return HandOver(answer.body, reply) ? answer.status : kInternalError;
  } catch (const std::exception&) {
    return kInternalError;
  }
}

void stator_free(char* text) { std::free(text); }
