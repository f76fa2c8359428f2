// Writes an item, forks the database, and deletes the item from the fork alone.

#include <stator/stator_c.h>
#include <stdio.h>

static const char kTable[] =
    "{\"TableName\": \"Notes\", \"BillingMode\": \"PAY_PER_REQUEST\","
    " \"AttributeDefinitions\": [{\"AttributeName\": \"id\", \"AttributeType\": \"S\"}],"
    " \"KeySchema\": [{\"AttributeName\": \"id\", \"KeyType\": \"HASH\"}]}";
static const char kItem[] = "{\"TableName\": \"Notes\", \"Item\": {\"id\": {\"S\": \"first\"}}}";
static const char kKey[] = "{\"TableName\": \"Notes\", \"Key\": {\"id\": {\"S\": \"first\"}}}";

static void PrintItem(const char* label, stator_database* database) {
  char* reply;
  const int status = stator_call(database, "DynamoDB_20120810.GetItem", kKey, &reply);
  printf("%s: %d %s\n", label, status, reply ? reply : "out of memory");
  stator_free(reply);
}

int main(void) {
  char* error;
  stator_database* original = stator_open(NULL, NULL, &error);
  if (original == NULL) {
    fprintf(stderr, "%s\n", error ? error : "out of memory");
    stator_free(error);
    return 1;
  }
  if (stator_call(original, "DynamoDB_20120810.CreateTable", kTable, NULL) != 200) return 1;
  if (stator_call(original, "DynamoDB_20120810.PutItem", kItem, NULL) != 200) return 1;

  stator_database* fork = stator_fork(original);
  if (stator_call(fork, "DynamoDB_20120810.DeleteItem", kKey, NULL) != 200) return 1;
  PrintItem("original", original);
  PrintItem("fork", fork);

  stator_close(fork);
  stator_close(original);
  return 0;
}
