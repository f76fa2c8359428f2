#pragma once

// Stator for C, and for any language that can call C: DynamoDB's JSON protocol, without the HTTP.
// Link to libstator_c, which is the CMake target stator::c.
//
// Strings are UTF-8, and end in a zero byte. Any number of threads may use one database at once.

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)

typedef struct stator_database stator_database;

// An empty database in memory if `data_dir` is null, and otherwise the one in that folder.
//
// `options` is null, or a JSON object with any of these members. An unknown one is refused.
//
//   "Region"   appears in ARNs. The default is "us-east-1".
//   "Sync"     "always" (the default), "interval" or "never", as for `stator serve --sync`.
//
// On failure it gives null, and sets *error to the reason, for the caller to pass to stator_free.
// On success it sets *error to null. `error` itself may be null.
stator_database* stator_open(const char* data_dir, const char* options, char** error);

// An independent copy in memory, made in a time that does not grow with the number of items.
// It may outlive the original. Null if `database` is null or memory has run out.
stator_database* stator_fork(stator_database* database);

// No call on the database may be under way. Closing null does nothing.
void stator_close(stator_database* database);

// Runs one operation, and gives its HTTP status: 200, 400 or 500. `target` is the X-Amz-Target
// header, such as "DynamoDB_20120810.GetItem" or "Stator.Reset". Stator.Fork, Stator.Drop and
// DescribeEndpoints need a server, and are refused.
//
// It sets *reply to the JSON of the result or the error, for the caller to pass to stator_free.
// `reply` may be null. If memory has run out, the status is 500 and *reply is null.
int stator_call(stator_database* database, const char* target, const char* request, char** reply);

// Frees an error or a reply. Freeing null does nothing.
void stator_free(char* text);

// NOLINTEND(modernize-use-using, readability-identifier-naming)

#ifdef __cplusplus
}
#endif
