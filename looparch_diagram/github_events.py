"""GitHub's events and their actions: the webhooks of @octokit/webhooks 14.4.0, and those of Actions alone."""

_ACTIONS = {
    "branch_protection_configuration": "disabled enabled",
    "branch_protection_rule": "created deleted edited",
    "check_run": "completed created requested_action rerequested",
    "check_suite": "completed requested rerequested",
    "code_scanning_alert": (
        "appeared_in_branch closed_by_user created fixed reopened reopened_by_user updated_assignment"
    ),
    "commit_comment": "created",
    "create": "",
    "custom_property": "created deleted promote_to_enterprise updated",
    "custom_property_values": "updated",
    "delete": "",
    "dependabot_alert": (
        "assignees_changed auto_dismissed auto_reopened created dismissed fixed reintroduced reopened"
    ),
    "deploy_key": "created deleted",
    "deployment": "created",
    "deployment_protection_rule": "requested",
    "deployment_review": "approved rejected requested",
    "deployment_status": "created",
    "discussion": (
        "answered category_changed closed created deleted edited labeled locked pinned reopened "
        "transferred unanswered unlabeled unlocked unpinned"
    ),
    "discussion_comment": "created deleted edited",
    "fork": "",
    "github_app_authorization": "revoked",
    "gollum": "",
    "installation": "created deleted new_permissions_accepted suspend unsuspend",
    "installation_repositories": "added removed",
    "installation_target": "renamed",
    "issue_comment": "created deleted edited pinned unpinned",
    "issue_dependencies": "blocked_by_added blocked_by_removed blocking_added blocking_removed",
    "issue_relates_to": "relates_to_added relates_to_removed",
    "issues": (
        "assigned closed deleted demilestoned edited field_added field_removed labeled locked milestoned "
        "opened pinned reopened transferred typed unassigned unlabeled unlocked unpinned untyped"
    ),
    "label": "archived created deleted edited unarchived",
    "marketplace_purchase": "cancelled changed pending_change pending_change_cancelled purchased",
    "member": "added edited removed",
    "membership": "added removed",
    "merge_group": "checks_requested destroyed",
    "meta": "deleted",
    "milestone": "closed created deleted edited opened",
    "org_block": "blocked unblocked",
    "organization": "deleted member_added member_invited member_removed renamed",
    "package": "published updated",
    "page_build": "",
    "personal_access_token_request": "approved cancelled created denied",
    "ping": "",
    "project": "closed created deleted edited reopened",
    "project_card": "converted created deleted edited moved",
    "project_column": "created deleted edited moved updated",
    "projects_v2": "closed created deleted edited reopened",
    "projects_v2_item": "archived converted created deleted edited reordered restored",
    "projects_v2_status_update": "created deleted edited",
    "public": "",
    # GitHub reports a merge as `closed`, but the Loop Architecture format has `merged`.
    "pull_request": (
        "assigned auto_merge_disabled auto_merge_enabled closed converted_to_draft demilestoned dequeued "
        "edited enqueued labeled locked milestoned opened ready_for_review reopened "
        "review_request_removed review_requested stacked synchronize unassigned unlabeled unlocked merged"
    ),
    "pull_request_review": "dismissed edited submitted",
    "pull_request_review_comment": "created deleted edited",
    "pull_request_review_thread": "resolved unresolved",
    "push": "",
    "registry_package": "published updated",
    "release": "created deleted edited prereleased published released unpublished",
    "repository": "archived created deleted edited privatized publicized renamed transferred unarchived",
    "repository_advisory": "published reported",
    "repository_dispatch": "",
    "repository_import": "",
    "repository_ruleset": "created deleted edited",
    "repository_vulnerability_alert": "create dismiss reopen resolve",
    "secret_scanning_alert": (
        "assigned created metadata_created metadata_removed publicly_leaked reopened resolved unassigned "
        "validated"
    ),
    "secret_scanning_alert_location": "created",
    "secret_scanning_scan": "completed",
    "security_advisory": "published updated withdrawn",
    "security_and_analysis": "",
    "sponsorship": "cancelled created edited pending_cancellation pending_tier_change tier_changed",
    "star": "created deleted",
    "status": "",
    "sub_issues": "parent_issue_added parent_issue_removed sub_issue_added sub_issue_removed",
    "team": "added_to_repository created deleted edited removed_from_repository",
    "team_add": "",
    "watch": "started",
    "workflow_dispatch": "",
    "workflow_job": "completed in_progress queued waiting",
    "workflow_run": "completed in_progress requested",
}
_OF_WORKFLOWS_ONLY = {
    "image_version": "created deleted ready",
    "pull_request_target": _ACTIONS["pull_request"],
    "schedule": "",
    "workflow_call": "",
}
EVENTS = {event: tuple(actions.split()) for event, actions in (_ACTIONS | _OF_WORKFLOWS_ONLY).items()}

_PLAIN_WORDS = {"issues": "issue", "gollum": "wiki edit", "synchronize": "updated"}
# Events whose names do not say what happened.
_EVENT_LABELS = {
    "create": "Branch or tag created",
    "delete": "Branch or tag deleted",
    "meta": "Webhook deleted",
    "meta.deleted": "Webhook deleted",
    "public": "Repository made public",
    "schedule": "On a schedule",
    "star.created": "Repository starred",
    "star.deleted": "Repository unstarred",
    "status": "Commit status changed",
    "watch": "Repository starred",
    "watch.started": "Repository starred",
    "workflow_call": "Called by a workflow",
    "workflow_dispatch": "Manual, on GitHub",
}


def is_github_event(name: str) -> bool:
    event, _, action = name.partition(".")
    # The sender of a dispatch chooses its action.
    return event in EVENTS and (not action or action in EVENTS[event] or event == "repository_dispatch")


def surely_includes(event: str, action: str) -> bool:
    """Whether the bare event includes this action. In a workflow, `pull_request` includes only three."""
    if event in ("pull_request", "pull_request_target"):
        return action in ("opened", "synchronize", "reopened")
    return is_github_event(f"{event}.{action}")


def event_label(name: str) -> str:
    """An event in plain words, such as "Issue opened". Any other system's keeps its name."""
    if name in _EVENT_LABELS:
        return _EVENT_LABELS[name]
    event, _, action = name.partition(".")
    if not is_github_event(name) or event == "repository_dispatch":
        return f"On {name}"
    if event == "pull_request_target":
        return f"{event_label(name.replace('_target', '', 1))} (target)"
    subject, verb = (_PLAIN_WORDS.get(part, part).replace("_", " ") for part in (event, action))
    return f"{subject.capitalize()} {verb}" if verb else f"On {subject}"
