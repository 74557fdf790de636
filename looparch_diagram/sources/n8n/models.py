"""Which nodes use a language model, and with what model and prompt."""

import re
from typing import NamedTuple

from looparch_diagram.sources.n8n.nodes import Node, harmless, label

_VENDORS = "openAi|openAiAssistant|anthropic|googleGemini|ollama|alibabaCloud|minimax|moonshot|perplexity"
_MODEL_NODE = re.compile(
    rf"agent|chain\w+|lm[A-Z]\w+|informationExtractor|textClassifier|sentimentAnalysis|messageAnAgent|{_VENDORS}"
)
_MODEL_ADDRESS = re.compile(
    r"/chat/completions|:(?:stream)?generateContent|:11434/|\.openai\.azure\.com|bedrock-runtime\."
    r"|//(?:api\.(?:openai\.com|anthropic\.com|mistral\.ai|groq\.com|deepseek\.com|perplexity\.ai|x\.ai"
    r"|cohere\.(?:ai|com)|together\.(?:ai|xyz)|fireworks\.ai)|openrouter\.ai/api"
    r"|generativelanguage\.googleapis\.com|(?:api-inference|router)\.huggingface\.co)(?![\w.-])",
    re.IGNORECASE,
)
_MODEL_CREDENTIAL = re.compile(
    "(?:(?:azure)?openAi|anthropic|googlePalm|openRouter|groq|mistralCloud|deepSeek|xAi|ollama)Api",
    re.IGNORECASE,
)
# As a key of a body or of code, or in Google's address. A prompt that speaks of some model is neither.
_MODEL_IN_REQUEST = re.compile(
    r"""(?:(?:(?:[{,]|\\n)\s*\\*["']?|'name': ')model\\*["']?\s*[:,]\s*(?:'value': )?\\*["']"""
    r"|/models/(?=[\w.-]{1,60}:))(\w[\w./-]{1,60})"
)
_DEFAULT_TURNS = 10


class ModelUse(NamedTuple):
    # Empty where the file does not say. A default would be a guess, since it changes with n8n's version.
    model: str
    prompt: str = ""
    # An agent's limit on its turns.
    turns: int | None = None
    # It names the model for the node that it helps, or for itself. Otherwise a helper does.
    chooses_model: bool = True


def is_model_node(node: Node) -> bool:
    return _MODEL_NODE.fullmatch(node.own_kind) is not None


def is_model_address(address: str) -> bool:
    return _MODEL_ADDRESS.search(address) is not None


def model_use(node: Node) -> ModelUse | None:
    given = node.parameters
    credentials = [*node.whole.get("credentials").entries] if node.is_foreign else []
    has_a_key = any(map(_MODEL_CREDENTIAL.fullmatch, [*credentials, given.get("nodeCredentialType").text]))
    if has_a_key or any(map(is_model_address, node.addresses)):
        # The prompt is in the body, which is never copied.
        named = _MODEL_IN_REQUEST.search(str(given.data))
        return ModelUse(label(named[1]) if named else "")
    if not is_model_node(node):
        return None
    options = given.get("options")
    turns = options.get("maxIterations").text or str(_DEFAULT_TURNS)
    return ModelUse(
        model=label(given.first("model", "modelName", "modelId").literal).removeprefix("models/"),
        prompt=harmless("\n\n".join(prompts_of(node))),
        turns=int(turns) if node.kind == "agent" and re.fullmatch("[1-9][0-9]{0,8}", turns) else None,
        chooses_model=re.fullmatch(rf"lm\w+|{_VENDORS}", node.kind) is not None,
    )


def prompts_of(node: Node) -> list[str]:
    """The texts that a model's node gives it, as they are written."""
    given = node.parameters
    messages = [
        message.first("message", "content")
        for key in ("messages", "responses", "prompt")
        for entry in given.get(key).entries.values()
        for message in entry.items
    ]
    texts = [
        given.get("options").first("systemMessage", "systemPromptTemplate", "system", "instructions"),
        *messages,
        given.first("text", "prompt", "inputText"),
    ]
    return [text.text for text in texts if text.text and is_model_node(node)]
