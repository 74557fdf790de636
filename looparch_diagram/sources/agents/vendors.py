"""The words by which agents and models show in a workflow: products' names, keys, SDKs and addresses."""

import re

from looparch_diagram.sources.github.actions.commands import GATEWAY, MODEL_ENDPOINT

# Each product, with how it stands in the name of an action, a workflow, a program or a package.
_PRODUCTS = {
    "Claude Code": "[a-z]{0,20}claude[a-z]{0,20}",
    "Codex": "codex",
    "Gemini CLI": "gemini-cli",
    "Copilot": "[a-z]{0,20}(?<!aws-)copilot[a-z]{0,20}",
    "Cursor": "cursor",
    "opencode": "opencode",
    "OpenHands": "openhands|all-hands-ai",
    "aider": "aider",
    "Devin": "devin",
    "Jules": "jules",
    "Junie": "junie",
    "Droid": "factory-ai",
    "goose": "goose-(?:ai|action)",
    "Auggie": "auggie|augmentcode",
    "Kiro": "kiro",
    "Amazon Q": "amazon-?q",
    "PR-Agent": "pr[-_]agent",
    "Qodo": "qodo",
    "CodeRabbit": "coderabbit(?:ai)?",
    "Sourcery": "sourcery-ai",
    "SWE-agent": "swe-?agent",
    "GenAIScript": "genaiscript",
}
_MAKERS = (
    "anthropic|claude|open_?ai|(?:chat)?gpt|codex|gemini|google_(?:api|ai|gen)|vertex|bedrock|openrouter"
    "|deepseek|mistral|groq|grok|xai|cohere|perplexity|together|fireworks|cerebras|moonshot|kimi|dashscope"
    "|qwen|zhipu|glm|zai|minimax|siliconflow|nvidia|ollama|litellm|llm|(?:gen)?ai|inference|copilot|cursor"
    "|opencode|openhands|devin|jules|junie|factory|augment|amp|warp|kiro|continue|qodo|codegen|sourcery"
    "|sambanova|deepinfra|nebius|novita|hyperbolic|poe|requesty|portkey|dify|manus|doubao|volcengine|watsonx"
)
# The name of a model's key, of a cloud role for one, or of its gateway.
KEY = re.compile(
    rf"(?<![a-z])(?:{_MAKERS})(?![\w.-]{{0,40}}?(?:slack|discord|telegram|webhook))"
    rf"(?:[_.-][\w.-]{{0,30}}?|api)?(?:key|token|auth|role|arn|secret)s?(?![a-z])"
    rf"|models?[_.-](?:api[_-]?)?(?:key|token)|bearer_token_bedrock|{GATEWAY.pattern}"
)
MODEL = re.compile(
    r"\b(?:gpt-?\d|claude-|gemini-\d|deepseek|llama-?\d|qwen|mistral-|glm-\d|kimi-|sonnet|opus)"
)
_PYTHON_SDKS = (
    r"anthropic|openai|claude_\w+_sdk|litellm|google(?:\.| import )(?:gen|adk)|vertexai|groq|mistralai|cohere"
    r"|langchain|langgraph|llama_index|llama_cpp|crewai|autogen|pydantic_ai|smolagents|strands|openhands|dspy"
    r"|ollama|agno|zhipuai|dashscope|azure\.ai\.|copilot\b|llm\b|g4f"
)
_JAVASCRIPT_SDKS = (
    r"@anthropic-ai/|@?openai\b|@google/gen|@google-cloud/vertexai|@ai-sdk/|ai[\"']|@github/copilot-sdk"
    r"|@langchain/|@mistralai/|@mastra/|@openrouter/|@opencode-ai/|@cursor/|@azure(?:-rest)?/(?:openai|ai-)"
    r"|groq-sdk|ollama"
)
# Code that calls a model: by an SDK, over HTTP, or by starting an agent's command.
CALLS_A_MODEL = re.compile(
    rf"^[ \t]*(?:import|from) (?:{_PYTHON_SDKS})"
    rf"""|(?:from |require\(|import\()["'](?:npm:)?(?:{_JAVASCRIPT_SDKS})"""
    r"|go-openai|openai-go|anthropic-sdk-go|golang\.org/genai|bedrock-runtime|chat\.completions"
    r"""|[(\[]\s*["'](?:claude|codex|gemini|copilot|opencode|cursor-agent|aider|llm)["'],\s*\[?\s*["'](?:-|exec|run)"""
    rf"|{MODEL_ENDPOINT.pattern}",
    re.MULTILINE,
)

# A job installs an agent's command in order to run it, perhaps from deep inside a program.
INSTALLS_AN_AGENT = re.compile(
    r"\b(?:opencode\.ai|claude\.ai|cursor\.com)/install|install .{0,100}?aider-(?:chat|install)"
    r"|(?: -g| --global) .{0,100}?(?:claude-code|@openai/codex|gemini-cli|@github/copilot|opencode-ai)\b"
)


def any_word(words: str) -> re.Pattern[str]:
    """Finds one of the words in a name such as `ai-review.yml`, `AI_KEY` or `Run the AI`."""
    return re.compile(rf"(?<![a-z])(?:{words})(?![a-z])", re.IGNORECASE)


_ANY_PRODUCT = any_word("|".join(f"({words})" for words in _PRODUCTS.values()))


def product_in(name: str) -> str:
    """The product that a name speaks of, if any."""
    found = _ANY_PRODUCT.search(name)
    return list(_PRODUCTS)[found.lastindex - 1] if found and found.lastindex else ""
