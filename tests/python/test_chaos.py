"""Runs `pytest --stator-chaos` as a user would, on an application with a bug for each fault."""

import re
import shlex

import pytest

CONFTEST = """
import pytest, statordb

@pytest.fixture(scope="session")
def stator_seed():
    seed = statordb.Database()
    seed.client().create_table(
        TableName="Shop", BillingMode="PAY_PER_REQUEST",
        AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "S"}],
        KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}])
    return seed
"""
SHOP = """
import copy, time, boto3
from boto3.dynamodb.conditions import Attr
from botocore.config import Config
from botocore.exceptions import ClientError

dynamodb = boto3.resource("dynamodb")
table = dynamodb.Table("Shop")
CHARGE = dict(Key={"id": "a"}, UpdateExpression="ADD n :n", ExpressionAttributeValues={":n": 1})

def charge():
    table.update_item(**CHARGE)

def charge_without_retries():
    once = Config(retries={"total_max_attempts": 1})
    boto3.resource("dynamodb", config=once).Table("Shop").update_item(**CHARGE)

def transact():
    dynamodb.meta.client.transact_write_items(
        TransactItems=[{"Update": {"TableName": "Shop", **CHARGE}}])

def charge_safely():
    while True:
        try:
            return transact()
        except ClientError as error:
            assert error.response["CancellationReasons"][0]["Code"] == "TransactionConflict"
            time.sleep(3600)

def stock(names):
    return dynamodb.batch_write_item(
        RequestItems={"Shop": [{"PutRequest": {"Item": {"id": name}}} for name in names]}
    )["UnprocessedItems"]

def stock_safely(names):
    with table.batch_writer() as batch:
        for name in names:
            batch.put_item({"id": name})

def count():
    return table.scan()["Count"]

def count_safely():
    pages = dynamodb.meta.client.get_paginator("scan").paginate(TableName="Shop")
    return sum(page["Count"] for page in pages)

def first_two():
    return table.scan(Limit=2)["Items"]

def one_page():
    page = table.scan()
    return page["Items"], page.get("LastEvaluatedKey")

def whole_page():
    return table.scan()

def page_and_more():
    page = table.scan()
    return copy.deepcopy(page)["Count"], "LastEvaluatedKey" in page

def page_in_an_envelope():
    return {**table.scan(), "ok": True}

def save(item, condition):
    table.put_item(Item=item, ConditionExpression=condition)

def increment(name):
    table.update_item(**CHARGE | {"UpdateExpression": f"ADD {name} :n"})

def count_until_an_empty_page(but):
    page, total = {}, 0
    while True:
        start = {"ExclusiveStartKey": page["LastEvaluatedKey"]} if page else {}
        page = table.scan(FilterExpression=Attr("id").ne(but), **start)
        total += page["Count"]
        if not page["Items"] or not page.get("LastEvaluatedKey"):
            return total

def get(name, **options):
    return table.get_item(Key={"id": name}, **options).get("Item")

def create(name, **options):
    table.put_item(Item={"id": name})
    return get(name, **options)
"""
BUGGY = """
    import shop

    def test_retry(stator):
        shop.charge()
        assert shop.get("a")["n"] == 1

    def test_retry_again(stator):
        shop.charge()
        assert shop.get("a")["n"] < 2

    def test_an_attribute_that_the_test_names(stator):
        shop.increment("visits")
        assert shop.get("a")["visits"] == 1

    def test_batch(stator):
        shop.stock("abcd")
        assert shop.count_safely() == 4

    def test_page(stator):
        shop.stock_safely("abcd")
        assert shop.count() == 4

    def test_empty_page(stator):
        shop.stock_safely("abcd")
        assert shop.count_until_an_empty_page(but=shop.first_two()[1]["id"]) == 3

    def test_stale(stator):
        assert shop.create("a")

    def test_conflict(stator):
        shop.transact()

    def test_a_helper_when_there_is_no_application(stator):
        def charge():
            shop.table.update_item(**shop.CHARGE)
        charge()
        assert shop.table.scan()["Items"][0]["n"] == 1
"""
CORRECT = """
    import itertools, unittest, pytest, shop, statordb

    @pytest.fixture
    def stocked(stator):
        shop.stock("abcd")

    def test_safe_code_within_a_budget(stator):
        with stator.budget(requests=2):
            shop.charge_safely()
            shop.stock_safely("bcd")
        assert shop.count_safely() == 4
        assert shop.get("a")["n"] == 1
        assert shop.create("e", ConsistentRead=True)

    def test_set_up_and_read_back_are_left_alone(stocked):
        def everything():
            return shop.table.scan()["Items"]
        shop.table.update_item(**shop.CHARGE)
        assert shop.get("a")["n"] == 1
        assert len(everything()) == shop.table.scan()["Count"] == 4
        assert len(shop.first_two()) == 2

    def test_a_key_that_is_handed_on(stocked):
        assert shop.one_page()[1] is None

    def test_a_page_that_is_handed_on(stocked):
        assert shop.whole_page()["Count"] == 4
        assert shop.page_and_more() == (4, False)
        assert shop.page_in_an_envelope()["Count"] == 4

    def test_unprocessed_items_that_are_handed_on(stator):
        assert not shop.stock("abcd")

    def test_an_expression_that_is_passed_on(stator):
        shop.save({"id": "a", "colour": "red"}, shop.Attr("colour").not_exists())

    @pytest.mark.stator_accepts("TransactionConflict")
    def test_an_accepted_fault(stator):
        shop.transact()

    def test_a_helper_that_asserts(stator):
        def round_trip():
            shop.table.put_item(Item={"id": "a"})
            assert "Item" in shop.table.get_item(Key={"id": "a"})
        round_trip()

    def test_no_retries(stator):
        shop.charge_without_retries()

    def test_counting_requests(stator):
        shop.stock_safely("abcd")
        assert len(stator.requests) == 1

    runs = itertools.count()
    def test_that_cannot_be_repeated(stator):
        shop.stock_safely("ab")
        assert next(runs) == 0

    class TestCase(unittest.TestCase):
        @pytest.fixture(autouse=True)
        def mock(self, stator): pass

        def setUp(self):
            assert not hasattr(self, "used")
            self.used = shop.stock("abcd")

        def test(self):
            assert shop.count_safely() == 4

    class TestSharingADatabase:
        @pytest.fixture(scope="class", autouse=True)
        def shared(self, stator_seed):
            with statordb.mock_dynamodb(stator_seed.fork()):
                yield
            print("class torn down")

        @pytest.mark.parametrize("total", [1, 2])
        def test(self, total):
            shop.charge_safely()
            assert shop.get("a")["n"] == total
"""


@pytest.fixture
def run(run_pytest, tmp_path):
    (tmp_path / "shop.py").write_text(SHOP)
    return lambda source, *flags: run_pytest(source, *flags, conftest=CONFTEST)


@pytest.mark.parametrize("flags", [[], ["-n", "1"]])
def test_each_bug_is_reported_with_its_call_and_fault(run, flags):
    done = run(BUGGY, "--stator-chaos", *flags)
    assert done.returncode == 1
    assert re.findall(
        r"(?m)^(\w+): .*\n  call:   (\w+).*\n  from:   \S+ in (\w+)", done.stdout
    ) == [
        ("ErrorAfterWrite", "UpdateItem", "charge"),
        ("ErrorAfterWrite", "UpdateItem", "charge"),
        ("ErrorAfterWrite", "UpdateItem", "increment"),
        ("PartialBatch", "BatchWriteItem", "stock"),
        ("ShortPage", "Scan", "count"),
        ("ShortPage", "Scan", "count_until_an_empty_page"),
        ("StaleRead", "GetItem", "get"),
        ("TransactionConflict", "TransactWriteItems", "transact"),
        ("ErrorAfterWrite", "UpdateItem", "charge"),
    ]
    assert re.search(r"from:   shop.py:\d+ in get, called by shop.py:\d+ in create", done.stdout)
    summary = done.stdout.rpartition("FAILED")[2]
    assert "Faults that broke a test: 9.\nFindings: 8," in summary
    assert re.search(
        r":\n +2  ErrorAfterWrite at shop.py:\d+ in charge .*\n +repeat: .*test_retry ", summary
    )


def test_an_expression_in_another_of_the_applications_modules_is_its_own(run, tmp_path):
    (tmp_path / "schema.py").write_text(
        'MORE = dict(UpdateExpression="ADD stock :more", ExpressionAttributeValues={":more": 5})'
    )
    (tmp_path / "stocks.py").write_text(
        "import schema, shop\ndef add(key): shop.table.update_item(Key=key, **schema.MORE)"
    )
    source = """
        import shop, stocks

        def test(stator):
            stocks.add({"id": "a"})
            assert shop.get("a")["stock"] == 5
    """
    done = run(source, "--stator-chaos")
    assert done.returncode == 1, done.stdout
    assert "Decimal('10') == 5" in done.stdout


def test_a_report_says_how_to_repeat_it(run):
    report = run(BUGGY, "--stator-chaos", "-k", "test_retry").stdout
    test, flag = shlex.split(re.search("repeat: pytest (.*)", report)[1])
    assert test == "test_it.py::test_retry"
    repeated = run(BUGGY, flag, "-k", "test_retry")
    assert "E       AssertionError: assert Decimal('2') == 1" in repeated.stdout
    assert "made no call 9" in run(BUGGY, "--stator-fault=9:StaleRead", "-k", "test_retry").stdout


def test_correct_code_passes(run):
    done = run(CORRECT, "--stator-chaos", "-s")
    assert done.returncode == 0, done.stdout
    assert "Faults tried: 13, in tests: 9. Faults that broke a test: 0." in done.stdout
    assert re.search(r"\n +1  ErrorAfterWrite at shop.py:\d+ in save \(PutItem\)", done.stdout)
    assert "Tests not judged, as a plain rerun fails too: 1." in done.stdout
    assert done.stdout.count("class torn down") == 1


def test_a_suite_with_no_calls_is_told_so(run):
    assert "Nothing was tested" in run("def test(): pass", "--stator-chaos").stdout
