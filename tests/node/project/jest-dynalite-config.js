module.exports = {
  basePort: 8000,
  tables: async () => [
    {
      TableName: "Shop",
      KeySchema: [{ AttributeName: "id", KeyType: "HASH" }],
      AttributeDefinitions: [{ AttributeName: "id", AttributeType: "S" }],
      ProvisionedThroughput: { ReadCapacityUnits: 1, WriteCapacityUnits: 1 },
      GlobalSecondaryIndexes: [
        {
          IndexName: "WithNoCapacityOfItsOwn",
          KeySchema: [{ AttributeName: "id", KeyType: "HASH" }],
          Projection: { ProjectionType: "KEYS_ONLY" },
        },
      ],
      data: [
        { id: "a", n: 0 },
        { id: "b", tags: new Set(["x"]), bytes: Buffer.from("y"), absent: undefined },
      ],
    },
  ],
};
