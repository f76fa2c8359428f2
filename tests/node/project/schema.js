// The application's expressions, in a file that is on no call's stack.

module.exports = {
  restocking: { UpdateExpression: "ADD stock :more", ExpressionAttributeValues: { ":more": 5 } },
};
