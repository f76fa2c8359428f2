// An application, with a client that it makes as it is loaded. Some of its functions are weak.

const { DynamoDB, paginateScan } = require("@aws-sdk/client-dynamodb");
const { DynamoDBDocument } = require("@aws-sdk/lib-dynamodb");

const { restocking } = require("./schema.js");

const client = new DynamoDB({ region: "local", endpoint: "https://127.0.0.1:1" });
const documents = DynamoDBDocument.from(client);
const TableName = "Shop";
const adding = {
  TableName,
  Key: { id: "a" },
  UpdateExpression: "ADD n :n",
  ExpressionAttributeValues: { ":n": 1 },
};
const batchOf = (ids) => ({ Shop: ids.map((id) => ({ PutRequest: { Item: { id } } })) });
const summaryOf = (page) => ({ count: page.Count, next: page.LastEvaluatedKey });

const shop = {
  documents,
  put: (id) => documents.put({ TableName, Item: { id } }),
  get: async (id) => (await documents.get({ TableName, Key: { id } })).Item,
  charge: () => documents.update(adding),
  restock: () => documents.update({ TableName, Key: { id: "a" }, ...restocking }),
  chargeWithToken: () =>
    documents.transactWrite({ TransactItems: [{ Update: adding }] }).catch(shop.chargeWithToken),
  async firstPage() {
    return (await client.scan({ TableName })).Count;
  },
  async onePage() {
    return summaryOf(await documents.scan({ TableName }));
  },
  wholePage: () => documents.scan({ TableName }),
  update: (request) => documents.update({ TableName, ...request }),
  async allIds() {
    const ids = [];
    for await (const page of paginateScan({ client }, { TableName }))
      ids.push(...page.Items.map((item) => item.id.S));
    return ids.sort().join("");
  },
  saveOnce: (ids) => documents.batchWrite({ RequestItems: batchOf(ids) }),
  async saveAll(ids) {
    for (let RequestItems = batchOf(ids); RequestItems.Shop;) {
      RequestItems = (await documents.batchWrite({ RequestItems })).UnprocessedItems;
    }
  },
  async rename(name, ConsistentRead) {
    await documents.put({ TableName, Item: { id: "a", name } });
    return (await documents.get({ TableName, Key: { id: "a" }, ConsistentRead })).Item.name;
  },
};

module.exports = shop;
