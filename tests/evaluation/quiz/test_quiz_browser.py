"""The quiz as a person takes it, in headless Chromium."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from helpers import build, outside_data, read_lines, table, write_lines
from quiz_helpers import rows_of, scored, written_quiz

from vgcure_dataset.core import registry
from vgcure_dataset.core.lists import read_list, read_paths
from vgcure_dataset.core.row import drawn
from vgcure_dataset.core.task import STANDARD

pytestmark = pytest.mark.slow
ENTER, TAB, BACKSPACE = "\ue007", "\ue004", "\ue003"  # as WebDriver spells them


@pytest.fixture(scope="module")
def browser():
    webdriver = pytest.importorskip("selenium.webdriver", reason="selenium is not installed")
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("there is no browser: chromium and chromedriver must be on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    offline = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for flag in ["--headless", "--disable-gpu", "--no-first-run", "--window-size=1440,900", *offline, *as_root]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


class Person:
    def __init__(self, browser):
        self.browser = browser

    def opens(self, page="quiz.html"):
        self.browser.get(Path(page).resolve().as_uri())

    def sees(self, name):
        return self.browser.find_element("id", name)

    def types(self, *keys):
        """To whatever has the focus."""
        from selenium.webdriver import ActionChains

        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def clicks(self, *labels):
        find = "return [...document.querySelectorAll('button')].find(b => b.ariaLabel == arguments[0])"
        for label in labels:
            self.browser.execute_script(find, label).click()

    def spills(self):
        """The panels that are too narrow for what is in them."""
        panels = "[...document.querySelectorAll('#prompt, #answer')]"
        return self.browser.execute_script(f"return {panels}.filter(p => p.scrollWidth > p.clientWidth).map(p => p.id)")

    def saves(self):
        """From the last screen, by keyboard."""
        from selenium.webdriver.support.wait import WebDriverWait

        self.types(TAB, ENTER)
        return WebDriverWait(self.browser, 20, 0.05).until(lambda _: next(Path().glob("replies-*.jsonl"), None))


@pytest.fixture
def person(browser, tmp_path):
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    yield Person(browser)
    browser.execute_script("localStorage.clear()")
    assert browser.get_log("browser") == []  # which has script errors, and anything that the page tried to fetch


@contextmanager
def on_a_phone(person):
    phone = {"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": True}
    person.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    try:
        yield
    finally:
        person.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_the_default_quiz_goes_from_no_dataset_to_a_level(person, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    rows = rows_of(written_quiz())
    written_quiz("--seed", 1, out="other.html")
    first, *middle, last = (read_list(row["answer"]) for row in rows)
    asked_about = rows[0]["question"].split()[-1].rstrip("?")
    person.opens()
    person.types(ENTER, ENTER)
    assert "best guess" in person.sees("problem").text
    assert person.sees("image").size == {"width": 1120, "height": 1120}
    person.clicks(asked_about, *first, asked_about)

    person.opens("other.html")
    assert person.sees("start").is_displayed()
    person.opens()
    person.types(ENTER, ENTER)
    person.browser.refresh()
    person.types(ENTER)
    assert person.sees("place").text == "2 of 16"
    assert person.spills() == []

    for names in middle:
        person.types(" ".join(name.removeprefix("E") for name in names), ENTER, ENTER)
    person.types(", ".join(last).lower(), ENTER, BACKSPACE, "0", ENTER)
    assert "No node is called “0”" in person.sees("problem").text
    person.types(BACKSPACE, ENTER)
    file = person.saves()

    run = scored(file)
    assert (run["ladder"]["level"], run["counts"]["missing"], run["warnings"]) == (7.5, 0, [])
    lines = read_lines(file)
    assert set(lines[0]) == {"id", "response", "person", "date", "vgcure_quiz"}
    for line in lines:
        line["vgcure_quiz"]["dataset"] = "/on/another/machine"
    assert scored(write_lines("sent.jsonl", lines))["ladder"]["level"] == 7.5


def _answer(person, question, row):
    """Give a row's gold answer, with whichever control it has."""
    gold = row["answer"]
    if question["control"] == "buttons":
        person.types(gold[0].lower())
    elif question["control"] == "paths":
        person.clicks(*[step for path in read_paths(gold) for step in (*path, "Add another")] or ["There is none"])
    elif question["control"] == "edges":
        person.types(" ".join(name for a, _, b in drawn(row)["edges"] for name in (a, b)), ENTER)
    elif "nodes" in question:
        person.clicks(*(["There is none"] if gold == "No" else read_list(gold)))
    else:
        person.types(gold)
    person.types(ENTER)


def _takes(person, *arguments, stop_after=None):
    """Answer a quiz rightly, and give its controls and its scores."""
    questions = written_quiz(*arguments)
    person.opens()
    person.types(ENTER)
    for question, row in list(zip(questions, rows_of(questions), strict=True))[:stop_after]:
        assert person.sees("question").text == row["question"]
        _answer(person, question, row)
    if stop_after:
        person.clicks(*(name for name, _ in questions[stop_after]["nodes"][:2]))  # and does not press Next
        person.sees("stop").click()
    return {question["control"] for question in questions}, scored(person.saves())


def _primary_scores(run):
    return {
        scores[registry.tasks()[config].metrics_under(STANDARD)[0].name] for config, scores in run["configs"].items()
    }


def test_claims_counts_paths_and_text_are_read_as_they_were_meant(person, small):
    tasks = "vgcure_nq_fc,vgcure_en_qa,vgcure_cp_qa,vgcure_nr_qa"
    controls, run = _takes(person, "--dataset", small, "--tasks", tasks, "--graphs", 3)
    assert controls == {"buttons", "number", "paths", "text"}
    assert (len(run["configs"]), _primary_scores(run), run["counts"]["scored"]) == (4, {1}, 12)


def test_a_cycle_or_none_is_read_as_it_was_meant(person):
    build(suites="vkgqa", graphs=2, sources=outside_data("VGCURE_SOURCES"))
    controls, run = _takes(person, "--tasks", "vkgqa_cycle", "--graphs", 1)
    assert (controls, _primary_scores(run)) == ({"cycle"}, {1})
    assert {line["response"][0] for line in read_lines(next(Path().glob("replies-*")))} == {"[", "N"}


@pytest.mark.parametrize("task", ["path", "edges"])
def test_a_person_may_stop_early_and_a_half_given_answer_is_not_scored(person, ladder, task):
    controls, run = _takes(person, "--dataset", ladder, "--tasks", f"ladder_{task}", "--graphs", 1, stop_after=2)
    assert (controls, _primary_scores(run), run["missing"]) == ({task}, {1}, {f"ladder_{task}": 6})


def test_names_that_look_like_markup_stay_text_and_the_picture_scrolls_on_a_phone(person):
    names = ["</script><b>", "<img src=x>", 'Smith, "J."', "<!--"]
    edges = [(a, "knows", b) for a, b in zip(names, [*names[1:], names[0]], strict=True)]
    Path("graph.csv").write_text(table([("source", "relation", "target"), *edges]), encoding="utf-8")
    build(from_graphs="graph.csv", directed=False, keep_names=True)
    with on_a_phone(person):
        _, run = _takes(person, "--tasks", "vgcure_nq_qa")
        assert (_primary_scores(run), run["counts"]["unreadable"]) == ({1}, 0)
        person.sees("restart").click()
        person.browser.switch_to.alert.accept()
        person.types(ENTER)
        person.clicks(*names)
        assert person.sees("chosen").text.split("\n") == [f"{name} ×" for name in names]
        assert person.spills() == []
        person.sees("zoom").click()
        widths = "return [document.documentElement.scrollWidth, frame.scrollWidth, image.width, image.naturalWidth]"
        page, *picture = person.browser.execute_script(widths)
        assert page == 320 < min(picture) == max(picture)


def _begins(person, ladder, answers):
    """Give the first answers of the default quiz rightly, and return all of its gold answers."""
    gold = [read_list(row["answer"]) for row in rows_of(written_quiz("--dataset", ladder))]
    person.opens()
    person.types(ENTER)
    for names in gold[:answers]:
        person.types(" ".join(names), ENTER, ENTER)
    return gold


def test_someone_who_opens_anothers_unfinished_quiz_can_start_afresh(person, ladder):
    _begins(person, ladder, 2)
    code = person.browser.execute_script("return state.person")
    person.opens()
    assert "2 of 16 answers" in person.sees("unfinished").text
    person.sees("afresh").click()
    person.browser.switch_to.alert.accept()
    person.types(ENTER)
    assert (person.sees("place").text, person.sees("chosen").text) == ("1 of 16", "")
    assert person.browser.execute_script("return state.person") != code


def test_going_back_and_touching_an_answer_does_not_drop_it(person, ladder):
    first, second, *_ = _begins(person, ladder, 2)
    person.sees("back").click()
    person.types(BACKSPACE * len(second))
    assert "Your answer stays" in person.sees("earlier").text
    person.sees("back").click()
    person.clicks(first[0], first[0])
    person.sees("stop").click()
    replies = [read_list(line["response"]) for line in read_lines(person.saves()) if line["response"]]
    assert replies == [[*first[1:], first[0]], second]


@pytest.mark.parametrize(("answers", "words"), [(7, "A level needs the first 8 answers, so give 1 more"), (8, "")])
def test_stopping_early_says_how_many_answers_a_level_needs(person, ladder, answers, words):
    _begins(person, ladder, answers)
    person.sees("stop").click()
    assert person.sees("short").text.removesuffix(" to get one.") == words


def test_next_stays_in_place(person, ladder):
    gold = _begins(person, ladder, 0)
    place = person.sees("next").rect
    for keys in (ENTER, " ".join(gold[0]) + ENTER, ENTER):  # a complaint, an answer, and the next question
        person.types(keys)
        assert person.sees("next").rect == place


def test_a_phone_gets_the_whole_picture_and_zooms_on_a_tap(person, ladder):
    with on_a_phone(person):
        gold = _begins(person, ladder, 0)
        picture, place = person.sees("image").rect, person.sees("next").rect
        assert 250 < picture["width"] == picture["height"] <= min(person.sees("frame").size.values())
        person.clicks(*gold[0])
        assert (person.sees("image").rect, person.sees("next").rect) == (picture, place)
        person.browser.execute_script("image.click()")
        assert person.sees("image").size == {"width": 1120, "height": 1120}
