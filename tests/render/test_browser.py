import pytest
from playwright.sync_api import expect

PAGES = [
    "index.html",
    "categories/nn.html",
    "ops/ParseExampleV2.html",
    "ops/MatrixDiagV3.html",
    "discrepancies.html",
    "changes/index.html",
    "ops/Igamma.html",
    "ops/Conv2D.html",
    "ops/CompareAndBitpack.html",
    "compare.html",
    "targets/index.html",
    "targets/onnx.html",
    "targets/differences.html",
    "functions/index.html",
    "functions/keras.layers.LSTM.html",
]


@pytest.mark.parametrize("key", ["s", "/"])
def test_a_key_opens_quick_jump_and_enter_goes_to_the_first_result(site, page, key):
    page.goto((site / "ops/Abs.html").as_uri())
    assert page.evaluate("typeof opdocIndex") == "undefined"
    page.keyboard.press(key)
    page.keyboard.type("conv2d")
    page.keyboard.press("Enter")
    page.wait_for_url("**/ops/Conv2D.html")


def test_arrows_escape_and_a_shared_address(site, page):
    page.goto((site / "index.html").as_uri())
    page.click(".jump-box")
    page.keyboard.type("Ref T -> Tensor T -> Ref T")
    expect(page.locator(".jump [aria-selected] code")).to_have_text(
        "Assign :: TensorType T => Ref T -> Tensor T -> Ref T"
    )
    page.keyboard.press("ArrowDown")
    expect(page.locator(".jump [aria-selected] b")).to_have_text("AssignAdd")
    page.wait_for_url("**q=Ref+T+-%3E+Tensor+T+-%3E+Ref+T")
    page.goto(page.url)
    expect(page.locator(".jump li b").first).to_have_text("Assign")
    page.keyboard.press("Escape")
    expect(page.locator(".jump")).to_be_hidden()
    page.wait_for_url("**/index.html")


def test_a_query_is_shown_as_text(site, page):
    page.goto((site / "index.html").as_uri() + "?q=dtype:<b>x</b>")
    expect(page.locator(".jump [role=status]")).to_contain_text("'<b>x</b>' is not a value")


def test_an_op_with_an_unsafe_name_is_reached(site, page):
    page.goto((site / "index.html").as_uri() + "?q=Namespace>TestStringOutput")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("Namespace>TestStringOutput")


@pytest.mark.parametrize("path", PAGES)
def test_a_page_fits_a_phone(site, page, path):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((site / path).as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate(
        "[...document.querySelectorAll('.support')].every(t => t.getBoundingClientRect().right <= 360)"
    )


def test_dark_mode_follows_the_system_and_the_switch(site, page):
    page.emulate_media(color_scheme="dark")
    page.goto((site / "index.html").as_uri())
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
    page.click("label[title='Switch to light mode']")
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "default")


def test_the_keyboard_works_after_an_anchor_after_escape_and_after_back(site, page):
    page.goto((site / "ops/MaxPool.html").as_uri() + "?q=pool#kernels")
    expect(page.locator(".jump li").first).to_be_visible()
    page.keyboard.press("ArrowDown")
    expect(page.locator("#jump-1")).to_have_attribute("aria-selected", "true")
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "q=" not in url)
    page.go_back()
    expect(page.locator("#jump-1")).to_have_attribute("aria-selected", "true")
    page.click(".jump-close")
    page.click(".jump-box")
    page.keyboard.press("Escape")
    page.keyboard.type("/abs")
    expect(page.locator(".jump input")).to_have_value("abs")


def test_an_index_that_does_not_load_says_so(site, page):
    page.route("**/search-index.js", lambda route: route.abort("aborted"))
    page.goto((site / "index.html").as_uri() + "?q=abs")
    expect(page.locator(".jump [role=status]")).to_contain_text("did not load")
    page.unroute("**/search-index.js")
    page.keyboard.press("Enter")
    page.wait_for_url("**/ops/Abs.html")


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("discrepancies", "discrepancies"),
        ("tf.nn.dropout", "functions/tf.nn.dropout"),
        ("LSTM", "functions/keras.layers.LSTM"),
    ],
)
def test_quick_jump_finds_other_pages(site, page, query, path):
    page.goto((site / "index.html").as_uri() + f"?q={query}")
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/{path}.html")
