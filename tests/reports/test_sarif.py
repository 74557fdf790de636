import json

from support import DEMO, changed, commit_all, run, write

from looparch_diagram.errors import Finding
from looparch_diagram.reports.sarif import MOST_RESULTS, sarif_log

BROKEN = changed("[jira]", "[jira, 😀x]")


def run_of(*paths):
    log = json.loads(run("lint", *paths, "-f", "sarif").stdout)
    assert (log["version"], "sarif-2.1.0" in log["$schema"]) == ("2.1.0", True)
    (only,) = log["runs"]
    return only


def finding(**fields):
    usual = {
        "file": "a",
        "line": 1,
        "column": 1,
        "severity": "warning",
        "rule": "r",
        "message": "m",
        "hint": "h",
    }
    return Finding(**usual | fields)


def results_of(*findings):
    return sarif_log(findings)["runs"][0]["results"]


def test_a_result_has_all_that_code_scanning_requires(monkeypatch):
    write(BROKEN, "my docs/ü.yaml")
    commit_all()
    monkeypatch.chdir("my docs")
    log = run_of("ü.yaml")
    (rule,), (result,) = log["tool"]["driver"]["rules"], log["results"]
    assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    assert (rule["id"], result["ruleId"], result["level"]) == ("unknown-system", "unknown-system", "error")
    assert result["message"]["text"] == "there is no system `😀x`.\nFix: declare it under `systems`"
    assert log["columnKind"] == "unicodeCodePoints"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20docs/%C3%BC.yaml"},
        "region": {"startLine": 10, "startColumn": 17, "endLine": 10, "endColumn": 19},
    }


def test_a_clean_file_still_gives_a_run_so_that_old_alerts_close():
    assert run_of(write(DEMO))["results"] == []
    assert run_of("gone.yaml")["results"][0]["ruleId"] == "unreadable"


def test_a_fingerprint_survives_lines_above_and_other_line_ends():
    first, second = (
        run_of(write(text))["results"][0]["partialFingerprints"]
        for text in (BROKEN, "# A comment\r\n" + BROKEN.replace("\n", "\r\n"))
    )
    assert first == second


def test_fingerprints_are_those_of_githubs_upload_action():
    def hash_at(line, text):
        write(text, "a")
        return results_of(finding(line=line))[0]["partialFingerprints"]["primaryLocationLineHash"]

    assert hash_at(1, "") == "c129715d7a2bc9a3:1"
    assert hash_at(2, " a\nb\n  \t\tc\n d") == "54703d4cd895b18:1"
    assert hash_at(3, "Lorem ipsum dolor sit amet.\n" * 10) == "a7f2ff13bc495cf2:3"


def test_text_becomes_no_link_and_no_placeholder():
    (result,) = results_of(finding(message="[a](https://a.example) {0}"))
    assert result["message"]["text"].startswith(r"\[a\](https://a.example) {{0}}")


def test_errors_are_kept_when_there_are_too_many_results():
    results = results_of(*[finding()] * MOST_RESULTS, finding(severity="error"))
    assert (len(results), results[0]["level"]) == (MOST_RESULTS, "error")
