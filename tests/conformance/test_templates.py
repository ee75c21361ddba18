"""The adapters that `icmref check --init` writes: as they are, and filled in."""

import json
import re
import shutil
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from icmref import engine
from icmref.conformance.checker import templates

PAGE = Path(__file__).parents[2] / "docs/adapters.md"
COMPILED = [pytest.param(language, marks=pytest.mark.slow) for language in ("java", "rust", "cpp")]
LANGUAGES = ["python", "javascript", *COMPILED]

TABLE_KEYS = {"stacks", "blinds", "ante", "bb_ante", "payouts", "other_stacks"}
GIVEN_KEYS = {"pushfold": TABLE_KEYS | {"dead", "decision", "ranges", "hands"}, "nash": TABLE_KEYS | {"locks"}}
HEADS_UP = {"stacks": [1000, 1000], "blinds": [50, 100]}
TABLE = {"stacks": [50, 30, 20], "payouts": [70, 30]}
# Worked by hand: the first seat has 70 * 5/10 + 30 * (3/10 * 5/7 + 2/10 * 5/8).
EQUITIES = [1265 / 28, 129 / 4, 158 / 7]

# Bodies for the marked functions. `nash` shows each field of the spot, as `shown` does. `pushfold` does so with
# each number as a push and its third as a fold, and adds a hand that cannot occur. `icm` crashes where it would refuse.
# An ante of 13 is refused, in words that JSON must escape.
BODIES = {
    "python": {
        "icm": 'raise KeyError("boom")',
        "nash": r"""
    if spot.ante == 13:
        raise ValueError('a "bad"\\\nante')
    shown = {}
    for key in ("stacks", "blinds", "payouts", "other_stacks"):
        shown.update({f"{key} {at}": value for at, value in enumerate(getattr(spot, key))})
    shown.update({"ante": spot.ante, "bb_ante": spot.bb_ante, f"dead {spot.dead}": 0, f"decision {spot.decision}": 0})
    shown.update({f"hand {hand}": at for at, hand in enumerate(spot.hands)})
    shown.update({f"ranges {name}={text}": 0 for name, text in spot.ranges.items()})
    shown.update({f"locks {name}={text}": 0 for name, text in spot.locks.items()})
    return {"spot": shown, "empty": {}}""",
        "pushfold": """
    values = {name: {"push": value, "fold": value / 3} for name, value in nash(spot)["spot"].items()}
    return {**values, "impossible": None}""",
    },
    "javascript": {
        "icm": 'throw new RangeError("boom");',
        "nash": r"""
    if (spot.ante === 13) throw new Refusal('a "bad"\\\nante');
    const shown = { ante: spot.ante, bb_ante: spot.bb_ante };
    for (const key of ["stacks", "blinds", "payouts", "other_stacks"]) {
      spot[key].forEach((value, at) => (shown[`${key} ${at}`] = value));
    }
    for (const key of ["dead", "decision"]) shown[`${key} ${spot[key]}`] = 0;
    spot.hands.forEach((hand, at) => (shown[`hand ${hand}`] = at));
    for (const key of ["ranges", "locks"]) {
      for (const [name, text] of Object.entries(spot[key])) shown[`${key} ${name}=${text}`] = 0;
    }
    return { spot: shown, empty: {} };""",
        "pushfold": """
    const values = { impossible: null };
    for (const [name, value] of Object.entries(nash(spot).spot)) values[name] = { push: value, fold: value / 3 };
    return Promise.resolve(values);""",
    },
    "java": {
        "icm": 'throw new UnsupportedOperationException("boom");',
        "nash": r"""
    if (spot.ante == 13) throw new IllegalArgumentException("a \"bad\"\\\nante");
    Map<String, Double> shown = new LinkedHashMap<>();
    Map.of("stacks", spot.stacks, "blinds", spot.blinds, "payouts", spot.payouts, "other_stacks", spot.otherStacks)
        .forEach((key, values) -> {
            for (int at = 0; at < values.length; at++) shown.put(key + " " + at, values[at]);
        });
    shown.putAll(Map.of("ante", spot.ante, "bb_ante", spot.bbAnte));
    shown.putAll(Map.of("dead " + spot.dead, 0.0, "decision " + spot.decision, 0.0));
    for (int at = 0; at < spot.hands.length; at++) shown.put("hand " + spot.hands[at], (double) at);
    spot.ranges.forEach((name, text) -> shown.put("ranges " + name + "=" + text, 0.0));
    spot.locks.forEach((name, text) -> shown.put("locks " + name + "=" + text, 0.0));
    return Map.of("spot", shown, "empty", Map.of());""",
        "pushfold": """
    Map<String, Values> values = new LinkedHashMap<>();
    nash(spot).get("spot").forEach((name, value) -> values.put(name, new Values(value, value / 3)));
    values.put("impossible", null);
    return values;""",
    },
    "rust": {
        "icm": 'panic!("boom");',
        "nash": r"""
    if spot.ante == 13.0 { return Err(Refusal("a \"bad\"\\\nante".into())); }
    let mut shown = Map::from([("ante".to_string(), spot.ante), ("bb_ante".to_string(), spot.bb_ante)]);
    let lists = [&spot.stacks, &spot.blinds, &spot.payouts, &spot.other_stacks];
    for (key, values) in ["stacks", "blinds", "payouts", "other_stacks"].iter().zip(lists) {
        for (at, value) in values.iter().enumerate() { shown.insert(format!("{key} {at}"), *value); }
    }
    shown.insert(format!("dead {}", spot.dead), 0.0);
    shown.insert(format!("decision {}", spot.decision), 0.0);
    for (at, hand) in spot.hands.iter().enumerate() { shown.insert(format!("hand {hand}"), at as f64); }
    for (name, text) in &spot.ranges { shown.insert(format!("ranges {name}={text}"), 0.0); }
    for (name, text) in &spot.locks { shown.insert(format!("locks {name}={text}"), 0.0); }
    Ok(Map::from([("spot".to_string(), shown), ("empty".to_string(), Map::new())]))""",
        "pushfold": """
    let mut values = Map::from([("impossible".to_string(), None)]);
    for (name, &value) in &nash(spot)?["spot"] {
        values.insert(name.clone(), Some(Values { push: value, fold: value / 3.0 }));
    }
    Ok(values)""",
    },
    "cpp": {
        "icm": 'throw std::out_of_range("boom");',
        "nash": r"""
    if (spot.ante == 13) throw std::invalid_argument("a \"bad\"\\\nante");
    Map<double> shown = {{"ante", spot.ante}, {"bb_ante", spot.bb_ante}};
    Map<Numbers> lists = {
        {"stacks", spot.stacks}, {"blinds", spot.blinds}, {"payouts", spot.payouts}, {"other_stacks", spot.other_stacks}
    };
    for (const auto& [key, values] : lists) {
        for (size_t at = 0; at < values.size(); at++) shown[key + " " + std::to_string(at)] = values[at];
    }
    shown["dead " + spot.dead] = 0;
    shown["decision " + spot.decision] = 0;
    for (size_t at = 0; at < spot.hands.size(); at++) shown["hand " + spot.hands[at]] = at;
    for (const auto& [name, text] : spot.ranges) shown["ranges " + name + "=" + text] = 0;
    for (const auto& [name, text] : spot.locks) shown["locks " + name + "=" + text] = 0;
    return {{"spot", shown}, {"empty", {}}};""",
        "pushfold": """
    Map<std::optional<Values>> values = {{"impossible", std::nullopt}};
    Map<Map<double>> nash(const Spot&);
    Map<Map<double>> strategy = nash(spot);
    for (const auto& [name, value] : strategy["spot"]) values[name] = Values{value, value / 3};
    return values;""",
    },
}
# The line that each body replaces has these words.
MARKS = {"icm": "nobody has chips", "pushfold": "pushfold is not filled in", "nash": "nash is not filled in"}


def shown(spot):
    """Every field of a spot, as names and numbers."""
    fields = {"ante": spot.get("ante", 0), "bb_ante": spot.get("bb_ante", 0)}
    for key in ("stacks", "blinds", "payouts", "other_stacks"):
        fields |= {f"{key} {at}": value for at, value in enumerate(spot.get(key, []))}
    for key in ("dead", "decision"):
        fields[f"{key} {spot.get(key, '')}"] = 0
    for key in ("ranges", "locks"):
        fields |= {f"{key} {name}={text}": 0 for name, text in spot.get(key, {}).items()}
    return fields | {f"hand {hand}": at for at, hand in enumerate(spot.get("hands", []))}


def result_of_the_bodies(op, spot):
    if op == "nash":
        return {"strategy": {"spot": shown(spot), "empty": {}}}
    values = {name: {"push": value, "fold": value / 3} for name, value in shown(spot).items()}
    return {"hands": values | {"impossible": None}}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ADAPTER_HEADERS", raising=False)


def built(language):
    """The command that runs the adapter in this folder, which is compiled if it needs to be."""
    template = templates.LANGUAGES[language]
    if not shutil.which((template.build or template.run).split()[0]):
        pytest.skip("its toolchain is not installed")
    if template.build:
        compiler = subprocess.run(template.build.split(), capture_output=True, text=True, check=False)
        assert (compiler.returncode, compiler.stderr) == (0, "")
    return template.run.replace("./", f"{Path.cwd()}/").split()


def fill_in_from_the_docs(file, function):
    """Replace the functions of an adapter by those of the page's example that has this one."""
    examples = re.findall(r"^```python\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    (example,) = [each for each in examples if f"def {function}(" in each]
    source = Path(file).read_text()
    Path(file).write_text(source.replace("# The rest speaks", f"{example}\n# The rest speaks"))


def check(cli, *words):
    run = cli(["check", "--json", *words])
    assert run.status in (0, 1), run.err
    return json.loads(run.out)


def run_on(command, requests, folder=None):
    lines = [json.dumps({"id": at, "op": op, "input": asked}) + "\n" for at, (op, asked) in enumerate(requests)]
    return subprocess.run(
        command, input="".join(lines), cwd=folder, capture_output=True, text=True, timeout=60, check=False
    )


def replies(command, requests, folder=None):
    """The reply to each pair of an op and an input, without its id."""
    run = run_on(command, requests, folder)
    found = [json.loads(line) for line in run.stdout.splitlines()]
    assert [reply.pop("id") for reply in found] == list(range(len(requests))), run.stderr
    return found


def test_every_template_is_tested():
    assert set(templates.LANGUAGES) == {*BODIES, "http"}


@pytest.mark.parametrize("language", templates.LANGUAGES)
def test_init_says_what_to_run_and_overwrites_nothing(cli, language):
    template = templates.LANGUAGES[language]
    assert f"icmref check -- {template.run}" in cli(f"check --init {language}").out
    assert "YOUR CODE" in Path(template.file).read_text()
    Path(template.file).write_text("mine")
    assert cli(f"check --init {language}").status == 2
    assert Path(template.file).read_text() == "mine"


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_adapter_passes_as_it_is_written(cli, language):
    cli(f"check --init {language}")
    command = built(language)
    summary = check(cli, "--cases", "20", "--", *command)
    assert (summary["passed"], summary["largest_field"]) == (True, 12)
    assert replies(command, [("pushfold", HEADS_UP), ("nash", HEADS_UP)]) == [
        {"unsupported": "pushfold is not filled in"},
        {"unsupported": "nash is not filled in"},
    ]


@pytest.fixture(scope="module", params=LANGUAGES)
def filled_in(request, tmp_path_factory):
    """The command and the folder of an adapter that has the bodies above."""
    language = request.param
    folder = tmp_path_factory.mktemp(language)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        templates.write(language)
        file = Path(templates.LANGUAGES[language].file)
        source = file.read_text()
        for function, mark in MARKS.items():
            (line,) = [line for line in source.splitlines() if mark in line]
            source = source.replace(line.strip(), BODIES[language][function].strip())
        file.write_text(source)
        return built(language), folder


@pytest.fixture
def ask(filled_in):
    command, folder = filled_in
    return lambda *requests: replies(command, requests, folder)


def test_a_spot_reaches_its_function_whole_or_is_unsupported(cli, ask):
    cli("check --export questions.jsonl --op pushfold,nash")
    questions = [json.loads(line) for line in Path("questions.jsonl").read_text().splitlines()]
    requests = [(question["op"], question["input"]) for question in questions]
    reached = 0
    for (op, spot), reply in zip(requests, ask(*requests), strict=True):
        other_keys = set(spot) - GIVEN_KEYS[op]
        if other_keys:
            assert reply in [{"unsupported": f"the key {key}"} for key in other_keys]
        else:
            assert reply == {"result": result_of_the_bodies(op, spot)}
            reached += 1
    assert reached > 0.7 * len(requests)


def test_odd_numbers_and_punctuation_in_a_range_are_read(ask):
    spot = {
        "ranges": {"SB": "[50]AKs,KK[/50], QQ:0.5", "BB vs SB": "]}", "open": ""},
        "stacks": [1e22, 0.1, 1234567.890123456, 2.5e-9],
        "blinds": [0.5, 1],
        "payouts": [],
        "hands": ["As Ks", "72o"],
    }
    assert ask(("pushfold", spot)) == [{"result": result_of_the_bodies("pushfold", spot)}]


def test_what_a_function_would_not_be_given_is_unsupported(ask):
    requests = [
        ("icm", TABLE | {"zero_stacks": "excluded"}),
        ("icm", TABLE | {"bounties": [1, 2, 3]}),
        ("icm", {"stacks": [1] * 13, "payouts": [1]}),
        ("pushfold", HEADS_UP | {"locks": {"SB": "AA"}}),
        ("pushfold", HEADS_UP | {"ranges": {"SB": {"200": "AA", "push": "KK"}}}),
        ("pushfold", {"model": 'a"}\\', **HEADS_UP}),
        ("nash", HEADS_UP | {"ranges": {"SB": "AA"}}),
        ("nash", HEADS_UP | {"locks": {"SB": {"call": "AA"}}}),
        ("tree", HEADS_UP),
    ]
    assert [list(reply) for reply in ask(*requests)] == [["unsupported"]] * len(requests)


def test_a_number_in_quotes_or_an_escape_is_passed_on_or_unsupported(ask):
    spots = [HEADS_UP | {"locks": {"SB": "A♣K♦"}}, HEADS_UP | {"ante": "25/2"}]
    for spot, reply in zip(spots, ask(*[("nash", spot) for spot in spots]), strict=True):
        assert "unsupported" in reply or reply == {"result": result_of_the_bodies("nash", spot)}


def test_a_refusal_keeps_its_words(ask):
    for reply in ask(("pushfold", HEADS_UP | {"ante": 13}), ("nash", HEADS_UP | {"ante": 13})):
        assert reply["rejected"].split() == ["a", '"bad"\\', "ante"]


def test_any_other_exception_is_a_crash_and_no_refusal(cli, filled_in, monkeypatch):
    command, folder = filled_in
    monkeypatch.chdir(folder)
    run = cli(["check", "--case", "icm/negative-stack", "--", *command])
    assert run.status == 1
    assert "icm: crashed" in run.out
    assert "boom" in run.out


@pytest.mark.slow
def test_the_calculator_and_the_solver_of_the_docs_pass(cli):
    cli("check --init python")
    fill_in_from_the_docs("adapter.py", "pushfold")
    options = ["--op", "pushfold,nash", "--timeout", "60", "--cases", "50"]
    summary = check(cli, *options, "--", sys.executable, "adapter.py")
    assert summary["passed"]
    for op in ("pushfold", "nash"):
        assert summary["counts"][op]["right"] > 2 * summary["counts"][op]["unsupported"]


class Handler(BaseHTTPRequestHandler):
    """Records each POST, and answers with the status and the bytes that the server's `respond` gives for its body."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers, body))
        status, data = self.server.respond(body)
        if status is None:
            return
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *words):
        pass


@pytest.fixture
def endpoint():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen = []
        server.respond = lambda body: (200, json.dumps({"equities": EQUITIES}).encode())
        server.url = f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01})
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def http_adapter(cli):
    cli("check --init http")
    return [sys.executable, "http_adapter.py"]


def test_http_posts_the_input_with_the_headers_of_the_environment(cli, http_adapter, endpoint, monkeypatch):
    monkeypatch.setenv("ADAPTER_HEADERS", "Authorization: Bearer a:b\nx-team: 7\n")
    case = json.dumps({"op": "icm", "input": TABLE})
    assert check(cli, "--case", case, "--", *http_adapter, f"{endpoint.url}/v1/icm?exact=1")["passed"]
    path, headers, body = endpoint.seen[0]
    assert (path, body) == ("/v1/icm?exact=1", TABLE)
    sent = [headers[name] for name in ("Authorization", "X-Team", "Content-Type")]
    assert sent == ["Bearer a:b", "7", "application/json"]


def test_http_sends_no_other_operation_as_it_is_written(http_adapter, endpoint):
    assert replies([*http_adapter, endpoint.url], [("nash", HEADS_UP)]) == [{"unsupported": "the op nash"}]
    assert endpoint.seen == []


def test_http_statuses_become_replies(http_adapter, endpoint):
    expected = {
        (201, b'{"equities": [1]}'): {"result": {"equities": [1]}},
        (400, b"bad stack"): {"rejected": "HTTP 400: bad stack"},
        (422, b'{"detail": 1}'): {"rejected": 'HTTP 422: {"detail": 1}'},
        (501, b""): {"unsupported": "HTTP 501: (an empty body)"},
        (401, b"no token"): {"crashed": "HTTP 401: no token"},
        (500, b"Traceback\n  " + b"x" * 9999): {"crashed": "HTTP 500: Traceback " + "x" * 190},
        (302, b"moved"): {"crashed": "HTTP 302: moved"},
        (200, b"<html>\xff"): {"crashed": "HTTP 200, but the body is not JSON: <html>\ufffd"},
        (204, b""): {"crashed": "HTTP 204, but the body is not JSON: (an empty body)"},
    }
    responses = iter(expected)
    endpoint.respond = lambda body: next(responses)
    assert replies([*http_adapter, endpoint.url], [("icm", TABLE)] * len(expected)) == list(expected.values())


def test_http_goes_on_after_a_connection_breaks(http_adapter, endpoint):
    responses = iter([(None, b""), (200, b"{}")])
    endpoint.respond = lambda body: next(responses)
    broken, whole = replies([*http_adapter, endpoint.url], [("icm", TABLE)] * 2)
    assert broken["crashed"].startswith("no whole response from 127.0.0.1")
    assert whole == {"result": {}}


def test_http_fitted_as_in_the_docs_passes(cli, http_adapter, endpoint):
    def respond(body):
        try:
            equities = engine.icm(body["chips"], body["prizes"])
        except ValueError as error:
            return 422, str(error).encode()
        return 200, json.dumps({"players": [{"ev": float(equity)} for equity in equities]}).encode()

    endpoint.respond = respond
    fill_in_from_the_docs("http_adapter.py", "to_request")
    summary = check(cli, "--max-players", "3", "--cases", "0", "--", *http_adapter, endpoint.url)
    assert (summary["passed"], summary["largest_field"]) == (True, 3)


def test_http_tells_a_refusal_in_a_body_from_a_fault_of_the_adapter(http_adapter, endpoint):
    file = Path("http_adapter.py")
    file.write_text(file.read_text().replace("    return body\n", '    raise Refusal(int(body["code"]))\n'))
    responses = iter([(200, b'{"code": 7}'), (200, b'{"code": "seven"}')])
    endpoint.respond = lambda body: next(responses)
    refusal, fault = replies([*http_adapter, endpoint.url], [("icm", TABLE)] * 2)
    assert refusal == {"rejected": "7"}
    assert fault["crashed"].startswith("ValueError in the adapter")


def test_http_exits_unasked_if_it_cannot_connect(http_adapter):
    # A port that is bound and not listening refuses connections, and no other program can take it.
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        command = [*http_adapter, f"http://{address}/icm"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as adapter:
            assert adapter.wait(30) == 1
            assert adapter.stderr.read().startswith(f"error: cannot connect to {address}: ")


@pytest.mark.parametrize(
    ("arguments", "headers", "words"),
    [
        ([], "", "give the endpoint's URL"),
        (["URL"], "", "must start with http://"),
        (["http://me:secret@{address}"], "", "has a user name"),
        (["http://{address}"], "Bearer secret", "Name: value"),
    ],
)
def test_http_names_a_bad_setting_and_repeats_no_secret(http_adapter, endpoint, monkeypatch, arguments, headers, words):
    monkeypatch.setenv("ADAPTER_HEADERS", headers)
    address = f"127.0.0.1:{endpoint.server_port}"
    run = run_on([*http_adapter, *(each.format(address=address) for each in arguments)], [("icm", TABLE)])
    assert (run.returncode, run.stdout, endpoint.seen) == (1, "", [])
    assert words in run.stderr
    assert "secret" not in run.stderr
