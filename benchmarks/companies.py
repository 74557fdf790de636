"""Seeded architectures for benchmarks and tests: realistic companies, and the shapes that hurt layouts."""

import copy
import random
import sys

import yaml

TEAMS = ["platform", "sre", "security", "support", "data", "growth", "finance", "mobile", "legal", "people"]
HUBS = ["Chat", "Tickets", "Monorepo", "Wiki"]
SYSTEM_KINDS = ["Repo", "Dashboard", "Queue", "Database", "Inbox", "Cluster", "Reports", "Alerts", "Console"]
VERBS = [
    "Triage",
    "Sync",
    "Review",
    "Repair",
    "Audit",
    "Summarise",
    "Reconcile",
    "Escalate",
    "Archive",
    "Tune",
]
OBJECTS = [
    "Alerts",
    "Invoices",
    "Flaky Tests",
    "Access",
    "Docs",
    "Releases",
    "Open Tickets",
    "Costs",
    "Schemas",
]
TRIGGERS = ["0 6 * * *", "*/15 * * * *", "0 9 * * 1", "0 3 * * 1-5", "push", "pull_request.merged", "manual"]


def company(
    loops: int, seed: int = 1, links_per_loop: float = 3.2, team_size: int = 6, hub_share: float = 0.28
):
    """Teams own systems and loops. Links go mostly to the team's own, some to hubs, a few to other teams."""
    dice = random.Random(seed)
    teams = [_numbered(TEAMS, index) for index in range(max(1, round(loops / team_size)))]
    hubs = HUBS[: 2 if loops < 20 else 3 if loops < 50 else 4]
    owned = {
        team: [
            f"{team.title()} {kind}" for kind in dice.sample(SYSTEM_KINDS, min(9, round(team_size * 0.65)))
        ]
        for team in teams
    }
    sizes = [2] * loops
    for _ in range(round(loops * (links_per_loop - 2))):
        sizes[
            dice.choice(
                [index for index in dice.sample(range(loops), min(loops, 20)) if sizes[index] < 5] or [0]
            )
        ] += 1
    entries = []
    for index, size in enumerate(sizes):
        team = teams[index % len(teams)]
        linked = []
        while len(linked) < min(size, len(owned[team]) + len(hubs)):
            roll = dice.random() if linked else 1
            pool = hubs if roll < hub_share else owned[dice.choice(teams) if roll < hub_share + 0.1 else team]
            if (system := _id(dice.choice(pool))) not in linked:
                linked.append(system)
        split = dice.randint(1, len(linked) - 1)
        feedback = linked[:1] if dice.random() < 0.35 else []
        entries.append(_loop(dice, index, linked[:split], linked[split:] + feedback, team))
    used = {system for entry in entries for system in entry["observe"] + entry["act"]}
    names = [
        name for name in hubs + [name for names in owned.values() for name in names] if _id(name) in used
    ]
    return _architecture(names, entries)


def organisation(repositories: int = 300, seed: int = 1):
    """As a scan gives it. Most repositories take a kit of loops from one library; some write their own."""
    dice = random.Random(seed)
    services = [
        {"id": "web", "name": "Web", "untrusted": True, "icon": "lucide:globe"},
        {"id": "production", "name": "Production", "sensitive": True, "icon": "kubernetes"},
        *({"id": _id(name), "name": name} for name in ("Slack", "Jira", "Sentry", "Datadog", "Notion")),
    ]
    kits = [["Review"], ["Review", "Triage"], ["Review", "Triage", "Fix Build"]]
    names = ["agent-workflows"] + [
        _id(_numbered([f"{team} {kind}" for kind in ("api", "web", "jobs") for team in TEAMS], index))
        for index in range(repositories - 1)
    ]
    systems, loops = [], []
    for name in names:
        home = {"repository": f"https://github.com/example-org/{name}", "repositoryId": name}
        systems += [
            {"id": f"{name}-code", "name": f"{name} code", "area": "code", "sensitive": True, **home},
            {"id": f"{name}-issues", "name": f"{name} issues", "area": "issues", "untrusted": True, **home},
        ]
        kit = dice.choice(kits) if name != names[0] and dice.random() < 0.7 else []
        own = round(dice.paretovariate(1.1)) if not kit or dice.random() < 0.1 else 0
        for index, job in enumerate([*kit, *[None] * min(own, 40)]):
            writes_code = job == "Fix Build" if job else dice.random() < 0.3
            observe, act = [f"{name}-issues"], [f"{name}-code" if writes_code else f"{name}-issues"]
            entry = _loop(dice, len(loops), observe, act, name.partition("-")[0]) | home
            entry |= {"id": f"{name}-{index}", "origin": "workflow", "trigger": "issues.opened"}
            if job:
                callee = f"example-org/{names[0]}/.github/workflows/{_id(job)}.yml@v{dice.randint(1, 2)}"
                entry |= {"name": job, "calls": callee, "agent": "Claude Code", "startedBy": "members"}
            else:
                entry["agent"] = dice.choice(["Claude Code", "Claude Code", "Codex", "Copilot CLI"])
                entry["startedBy"] = "anyone" if dice.random() < 0.08 else "members"
                observe += dice.sample(["web", "web", "sentry", "datadog", "notion"], 1) * (
                    dice.random() < 0.5
                )
                roll = dice.random()
                act += (
                    ["slack"] * (roll < 0.15) + ["jira"] * (0.1 < roll < 0.2) + ["production"] * (roll > 0.97)
                )
            loops.append(entry)
    used = {system for entry in loops for system in entry["observe"] + entry["act"]}
    systems = [system for system in services + systems if system["id"] in used]
    read = [{"id": name, "name": name} for name in names]
    return {
        "id": "example-org",
        "name": "Example Org",
        "repositories": read,
        "systems": systems,
        "loops": loops,
    }


def dense(loops: int = 300, systems: int = 20, links_per_loop: int = 6, seed: int = 1):
    """Every loop draws on the same few systems, in mixed directions."""
    dice = random.Random(seed)
    names = [f"System {index}" for index in range(systems)]
    entries = []
    for index in range(loops):
        linked = [_id(name) for name in dice.sample(names, links_per_loop)]
        split = dice.randint(1, len(linked) - 1)
        entries.append(_loop(dice, index, linked[:split], linked[split:], TEAMS[index % len(TEAMS)]))
    return _architecture(names, entries)


def chain(loops: int = 2000):
    dice = random.Random(1)
    names = [f"Stage {index}" for index in range(loops + 1)]
    entries = [_loop(dice, i, [_id(names[i])], [_id(names[i + 1])], "pipeline") for i in range(loops)]
    return _architecture(names, entries)


def with_one_more_link(architecture, dice):
    edited = copy.deepcopy(architecture)
    entry = dice.choice(edited["loops"])
    linked = entry["observe"] + entry["act"]
    entry["act"].append(
        dice.choice([system["id"] for system in edited["systems"] if system["id"] not in linked])
    )
    return edited


def with_one_more_loop(architecture, dice):
    """Its links are like those of a loop that is there: the same team's, with one of them changed."""
    edited = copy.deepcopy(architecture)
    model = dice.choice(edited["loops"])
    other = dice.choice(edited["systems"])["id"]
    observe = list(dict.fromkeys([*model["observe"][1:], other]))
    edited["loops"].append(
        _loop(dice, len(edited["loops"]), observe, model["act"][:], model.get("owner", "new"))
    )
    return edited


def as_yaml(architecture) -> str:
    return yaml.dump(architecture, Dumper=yaml.CSafeDumper, sort_keys=False, default_flow_style=None)


def _loop(dice, index, observe, act, team):
    name = f"{dice.choice(VERBS)} {dice.choice(OBJECTS)}"
    return {
        "id": f"{_id(name)}-{index}",
        "name": name,
        "owner": team,
        "trigger": dice.sample(TRIGGERS, 2 if dice.random() < 0.15 else 1),
        "observe": observe,
        "act": act,
        "prompt": f"{name} and report what changed.",
    }


def _architecture(system_names, loops):
    systems = [{"id": _id(name), "name": name} for name in system_names]
    return {"id": "company", "name": "Generated Company", "systems": systems, "loops": loops}


def _numbered(names, index):
    lap, position = divmod(index, len(names))
    return f"{names[position]} {lap + 1}" if lap else names[position]


def _id(name):
    return name.lower().replace(" ", "-")


if __name__ == "__main__":
    sys.stdout.write(as_yaml(company(*map(int, sys.argv[1:3]))))
