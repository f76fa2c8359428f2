const { acceptFaults } = require("statordb");

const shop = require("./shop.js");

const read = async (id) => (await shop.documents.get({ TableName: "Shop", Key: { id } })).Item;

describe("weak", () => {
  test("charge (once)", async () => {
    await shop.charge();
    expect((await read("a")).n).toBe(1);
  });
  test("restock", async () => {
    await shop.restock();
    expect((await read("a")).stock).toBe(5);
  });
  test("firstPage", async () => expect(await shop.firstPage()).toBe(2));
  test("rename", async () => expect(await shop.rename("z")).toBe("z"));
  test("saveOnce", async () => {
    await shop.saveOnce(["c", "d"]);
    expect(await shop.allIds()).toBe("abcd");
  });
});

describe("sound", () => {
  beforeEach(() => shop.charge());

  test("chargeWithToken", async () => {
    expect.assertions(1);
    await shop.chargeWithToken();
    expect((await read("a")).n).toBe(2);
  });
  test("allIds", async () => expect(await shop.allIds()).toMatchInlineSnapshot(`"ab"`));
  test("rename", async () => expect(await shop.rename("z", true)).toBe("z"));
  test("saveAll", async () => {
    await shop.saveAll(["c", "d"]);
    expect(await shop.allIds()).toBe("abcd");
  });
  test("a read-back through the application", async () => {
    for (const id of ["c", "d"]) {
      await shop.put(id);
      expect(await shop.get(id)).toEqual({ id });
    }
  });
  test("the same in a chain", () =>
    expect(shop.put("c").then(() => shop.get("c"))).resolves.toEqual({ id: "c" }));
  test("the test's own scan", async () => {
    expect((await shop.documents.scan({ TableName: "Shop" })).Count).toBe(2);
  });
  test("a page whose key is handed on", async () => expect((await shop.onePage()).count).toBe(2));
  test("a page that is handed on whole", async () =>
    expect((await shop.wholePage()).Count).toBe(2));
  test("unprocessed items that are handed on", async () =>
    expect((await shop.saveOnce(["c", "d"])).UnprocessedItems).toEqual({}));
  test("an expression that is the test's", async () => {
    await shop.update({
      Key: { id: "a" },
      ConditionExpression: "attribute_not_exists(visits)",
      UpdateExpression: "SET visits = :v",
      ExpressionAttributeValues: { ":v": 1 },
    });
  });
  test("a fault that is accepted", async () => {
    acceptFaults("ErrorAfterWrite");
    await shop.charge();
    expect((await read("a")).n).toBe(2);
  });
  let runs = 0;
  test("one that cannot run twice", async () =>
    expect([await shop.allIds(), ++runs]).toEqual(["ab", 1]));
});
