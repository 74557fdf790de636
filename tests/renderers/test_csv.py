"""`-f csv`"""

import csv
import subprocess
import zipfile
from pathlib import Path

import pytest
from support import architecture, loop, program, run, write

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(1)", "a;=1+1", '"=1+1', "＝1+1"]


def inventory(*loops):
    assert run("render", write(architecture(*loops)), "-o", "loops.csv").exit_code == 0
    with Path("loops.csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_a_row_for_each_loop():
    more = {
        "agent": "Codex",
        "model": "gpt-5",
        "secrets": ["A", "B"],
        "approval": "the lead",
        "owner": "data",
    }
    entry = loop(
        "sync", "a b", "c", name='Café, "x"', trigger=["0 6 * * 1-5", "push"], startedBy="members", **more
    )
    entry |= {"act": [{"system": "c", "assumed": True}], "source": "sync.yml:3"}
    write(architecture(loop("other", "a b", "c")) | {"loops": [entry]})
    assert run("render", "demo.looparch.yaml", "-f", "csv", "-o", "-").stdout_bytes.decode() == (
        "\ufeffid,name,repository,owner,agent,model,triggers,runs_per_week,started_by,approval,observes,"
        'acts_on,secrets,source\r\nsync,"Café, ""x""",,data,Codex,gpt-5,Weekdays 06:00 UTC; On push,5,'
        "members,the lead,a; b,c (assumed),A; B,sync.yml:3\r\n"
    )


@pytest.mark.parametrize(
    ("more", "runs"),
    [
        ({"trigger": ["0 */6 * * *", "0 0 * * 0"]}, "29"),
        ({"trigger": "0 0 1 * *"}, "0.23"),
        ({"trigger": {"cadence": "daily around 14:00"}}, "7"),
        ({"trigger": {"cadence": "weekly on monday"}}, "1"),
        ({"trigger": {"cadence": "every 2 days"}}, "3.5"),
        ({"trigger": {"cadence": "every 30 seconds"}}, "20160"),
        ({"trigger": ["0 0 * * *", {"cadence": "now and then"}]}, ""),
        ({"trigger": "push"}, ""),
        ({"trigger": "0 0 * * *", "enabled": False}, "0"),
    ],
)
def test_runs_per_week(more, runs):
    assert inventory(loop("a", "b", "c", **more))[0]["runs_per_week"] == runs


@pytest.mark.parametrize("separator", [",", ";"])
def test_libreoffice_keeps_accents_and_finds_no_formula(separator, tmp_path):
    inventory(*(loop(f"l{n}", "a", "b", name=name) for n, name in enumerate([*FORMULAS, "Übersicht 日本"])))
    # One true formula shows that it would find others.
    with Path("loops.csv").open("a") as stream:
        stream.write("=2+3\r\n")
    settings = [f"-env:UserInstallation={tmp_path.as_uri()}/office", f"--infilter=CSV:{ord(separator)},34,76"]
    command = [program("soffice"), *settings, "--headless", "--convert-to", "ods", "loops.csv"]
    subprocess.run(command, check=True, capture_output=True)
    content = zipfile.ZipFile("loops.ods").read("content.xml").decode()
    assert content.count("table:formula=") == content.count('table:formula="of:=2+3"') == 1
    assert "Übersicht 日本" in content


def test_check_compares_the_rows_and_other_peoples_csv_stays():
    inventory(loop("a", "b", "c"))
    command = ("render", "demo.looparch.yaml", "-o", "loops.csv")
    assert run(*command, "--check").exit_code == 0
    write(architecture(loop("a", "b", "c", prompt="Other words.")))
    assert run(*command, "--check").exit_code == 0
    write(architecture(loop("a", "b", "c", owner="data")))
    assert run(*command, "--check").exit_code == 1
    assert (run(*command).exit_code, run(*command, "--check").exit_code) == (0, 0)
    with_notes = Path("loops.csv").read_bytes().replace(b"\r\n", b",note\r\n")
    for content in (with_notes, b"customer,debt\r\n"):
        write(content, "loops.csv")
        assert run(*command, "--force").exit_code == 2
        assert Path("loops.csv").read_bytes() == content
