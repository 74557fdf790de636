"""The things that a loop can read or write, and the events that each write raises."""

import re
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from looparch_diagram.model.loop import AccessKind


class Area(Enum):
    """A part of a repository. The value ends its system's id."""

    CODE = "code"
    ISSUES = "issues"
    PULL_REQUESTS = "pull-requests"
    DISCUSSIONS = "discussions"
    CI = "ci"
    RELEASES = "releases"
    PROJECTS = "projects"
    SECURITY = "security"


class Service(NamedTuple):
    """Something outside GitHub."""

    name: str
    url: str | None = None
    # An MCP server's name means something only in the repository that gave it.
    is_mcp_server: bool = False
    # Tells the MCP servers of one host apart. It is a digest, since a path may hold a key.
    endpoint: str = ""


WEB = Service("Web")
JIRA = Service("Jira", "https://www.atlassian.com/software/jira")
LINEAR = Service("Linear", "https://linear.app")
AZURE_DEVOPS = Service("Azure DevOps", "https://dev.azure.com")
PYPI = Service("PyPI", "https://pypi.org")
NPM = Service("npm", "https://www.npmjs.com")
EMAIL = Service("Email")
CONTAINERS = Service("Container registry")
# By the words in the names of their actions, programs, addresses and credentials.
CHATS = {
    "slack": Service("Slack", "https://slack.com"),
    "discord": Service("Discord", "https://discord.com"),
    "(?:ms)?teams": Service("Microsoft Teams", "https://teams.microsoft.com"),
    "telegram": Service("Telegram", "https://telegram.org"),
    "feishu|lark": Service("Feishu", "https://www.feishu.cn"),
    "smtp|g?mail|email|sender|sendgrid|resend|mailgun": EMAIL,
}
CLOUDS = {
    "aws(?!.bearer.token)|s3|cdk": Service("AWS", "https://aws.amazon.com"),
    "gcloud|gsutil|gcp|cloudrun|appengine": Service("Google Cloud", "https://cloud.google.com"),
    "az|azure(?!.(?:open)?ai)": Service("Azure", "https://azure.microsoft.com"),
    "kubectl|helm|kube|kubeconfig|k8s": Service("Kubernetes", "https://kubernetes.io"),
    "terraform|tofu|pulumi": Service("Infrastructure"),
    "cloudflare|wrangler": Service("Cloudflare", "https://www.cloudflare.com"),
    "vercel": Service("Vercel", "https://vercel.com"),
    "netlify": Service("Netlify", "https://www.netlify.com"),
    "firebase": Service("Firebase", "https://firebase.google.com"),
    "fly|flyctl": Service("Fly.io", "https://fly.io"),
    "heroku": Service("Heroku", "https://www.heroku.com"),
    "supabase": Service("Supabase", "https://supabase.com"),
}
SERVICES = {
    **CHATS,
    **CLOUDS,
    "jira": JIRA,
    "linear": LINEAR,
    "notion": Service("Notion", "https://www.notion.com"),
    "twitter": Service("X", "https://x.com"),
    "database|postgres|mongodb": Service("Database"),
}


def service_in(name: str, among: dict[str, Service] = SERVICES) -> Service | None:
    """The service that one of the words of a name stands for."""
    words = _words_in(name.lower(), tuple(among))
    return among[words] if words else None


@lru_cache(maxsize=4096)
def _words_in(name: str, choices: tuple[str, ...]) -> str | None:
    return next((words for words in choices if re.search(rf"(?<![a-z])(?:{words})(?![a-z])", name)), None)


# The areas that hold threads, which anyone can write in, and the name of each one's event.
THREADS = {Area.ISSUES: "issues", Area.PULL_REQUESTS: "pull_request", Area.DISCUSSIONS: "discussion"}


class Operation(NamedTuple):
    # `None` is an issue or a pull request: GitHub has one call for both, so the trigger must tell.
    target: Area | Service | None
    how: str
    raises: tuple[str, ...] = ()
    kind: AccessKind = "act"
    # What follows `how` wherever there is room, such as "by default".
    remark: str = ""

    def on(self, area: Area) -> "Operation":
        comment = "discussion_comment" if area is Area.DISCUSSIONS else "issue_comment"
        raises = tuple(event.format(thread=THREADS[area], comment=comment) for event in self.raises)
        return self._replace(target=area, raises=raises)


def reading(target: Area | Service | None, how: str) -> Operation:
    return Operation(target, how, kind="observe")


COMMENT = Operation(None, "comments", ("{comment}.created",))
HIDE_COMMENT = Operation(None, "hides comments")
LABEL = Operation(None, "labels", ("{thread}.labeled",))
UNLABEL = Operation(None, "removes labels", ("{thread}.unlabeled",))
ASSIGN = Operation(None, "assigns", ("{thread}.assigned",))
EDIT = Operation(None, "edits", ("{thread}.edited", "{thread}.labeled", "{thread}.closed"))
CLOSE = Operation(None, "closes", ("{thread}.closed",))

OPEN_ISSUE = Operation(Area.ISSUES, "opens issues", ("issues.opened",))
OPEN_DISCUSSION = Operation(Area.DISCUSSIONS, "opens discussions", ("discussion.created",))
OPEN_PULL_REQUEST = Operation(Area.PULL_REQUESTS, "opens pull requests", ("pull_request.opened",))
REVIEW = Operation(
    Area.PULL_REQUESTS, "reviews", ("pull_request_review.submitted", "pull_request_review_comment.created")
)
ASK_FOR_REVIEW = Operation(Area.PULL_REQUESTS, "asks for reviews", ("pull_request.review_requested",))
MERGE = Operation(Area.PULL_REQUESTS, "merges", ("pull_request.closed",))
MERGE_CODE = Operation(Area.CODE, "merges pull requests", ("push",))
PUSH = Operation(Area.CODE, "pushes commits", ("push", "pull_request.synchronize"))
PUSH_NEW_BRANCH = Operation(Area.CODE, "pushes a new branch", ("push", "create"))
RUN_WORKFLOW = Operation(Area.CI, "starts workflows", ("workflow_dispatch",))
DISPATCH = Operation(Area.CI, "sends dispatch events", ("repository_dispatch",))
MANAGE_RUNS = Operation(Area.CI, "manages runs")
REPORT_CHECK = Operation(Area.CI, "reports checks", ("check_run.completed", "status"))
RELEASE = Operation(Area.RELEASES, "writes releases", ("release.published", "release.edited"))
EDIT_PROJECT = Operation(Area.PROJECTS, "edits projects")
REPORT_ALERT = Operation(Area.SECURITY, "writes alerts")

# All that write access to an area allows.
POWERS = {
    Area.CODE: (PUSH,),
    Area.ISSUES: (OPEN_ISSUE, COMMENT.on(Area.ISSUES), EDIT.on(Area.ISSUES)),
    Area.PULL_REQUESTS: (
        OPEN_PULL_REQUEST,
        REVIEW,
        COMMENT.on(Area.PULL_REQUESTS),
        EDIT.on(Area.PULL_REQUESTS),
    ),
    Area.DISCUSSIONS: (OPEN_DISCUSSION, COMMENT.on(Area.DISCUSSIONS), EDIT.on(Area.DISCUSSIONS)),
    Area.CI: (RUN_WORKFLOW, REPORT_CHECK),
    Area.PROJECTS: (EDIT_PROJECT,),
    Area.SECURITY: (REPORT_ALERT,),
}
