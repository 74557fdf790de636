"""Compares the loops that looparch finds in real repositories with those that a second reader labelled.

    python benchmarks/held_out.py LABELS FOLDER

FOLDER holds the checkouts. LABELS is YAML, in which each OWNER/NAME has a list of `loops`:

    {file: review.yml, job: review, started_by: members}      # or anyone, or unclear

Only the first run on a set of repositories counts, since the reader is then mended with them at hand.
"""

import sys
from pathlib import Path

import yaml
from repositories import file_of, job_of

import looparch_diagram as looparch


def loops_of(checkout):
    try:
        return looparch.load(checkout).loops
    except looparch.LooparchError as error:
        assert {finding.rule for finding in error.findings} == {"no-agents"}, error
        return ()


def key_of(file, job):
    """An agentic workflow is one loop, whatever its jobs are called."""
    return file, job if not file.endswith((".md", ".lock.yml")) else None


def main(labels, folder):
    found = labelled = wrongly_closed = extra = invented = 0
    for slug, label in labels.items():
        checkout = folder / slug.partition("/")[2]
        ours = {key_of(file_of(loop), job_of(checkout, loop)): loop for loop in loops_of(checkout)}
        theirs = {key_of(each["file"], each.get("job")): each for each in label["loops"] or ()}
        for key in sorted(ours.keys() | theirs.keys(), key=str):
            if key not in ours or key not in theirs:
                print(f"- {slug} {key}: {'not labelled' if key in ours else 'missed'}")
            elif ours[key].started_by == "members" != theirs[key]["started_by"]:
                print(f"- {slug} {key}: members, labelled {theirs[key]['started_by']}")
                wrongly_closed += 1
        found, labelled = found + len(ours.keys() & theirs.keys()), labelled + len(theirs)
        extra, invented = extra + len(ours.keys() - theirs.keys()), invented + (0 if theirs else len(ours))
    print(f"{len(labels)} repositories: {found} of {labelled} loops found.")
    print(f"{wrongly_closed} are wrongly `members`.")
    print(f"{extra} loops have no label, {invented} of them in repositories with no labelled loop.")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(yaml.safe_load(Path(sys.argv[1]).read_text()), Path(sys.argv[2]))
