"""A reply in each vendor's wire format, as the fewest server-sent events that its program accepts."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

# What each model call uses. test/programs/script.ts counts on these.
INPUT, OUTPUT, CACHE_READ, CACHE_WRITE = 100, 10, 1000, 10000


@dataclass
class Reply:
    id: str
    model: str
    text: str | None
    # Names and arguments. Arguments that are a text make a free-form call.
    calls: list[tuple[str, dict | str]]
    is_metered: bool


def anthropic(reply: Reply) -> Iterator[dict]:
    usage = {
        "input_tokens": INPUT,
        "output_tokens": 1,
        "cache_read_input_tokens": CACHE_READ,
        "cache_creation_input_tokens": CACHE_WRITE,
    }
    message = {"id": reply.id, "type": "message", "role": "assistant", "model": reply.model, "content": []}
    yield {"type": "message_start", "message": {**message, "stop_reason": None, "usage": usage}}
    blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text})] if reply.text else []
    for index, (name, arguments) in enumerate(reply.calls):
        start = {"type": "tool_use", "id": f"{reply.id}_{index}", "name": name, "input": {}}
        blocks.append((start, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}))
    for index, (start, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "tool_use" if reply.calls else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": OUTPUT}}
    yield {"type": "message_stop"}


def responses(reply: Reply) -> Iterator[dict]:
    yield {"type": "response.created", "response": {"id": reply.id}}
    if reply.text:
        message = {"type": "message", "id": f"{reply.id}_text", "role": "assistant"}
        yield {"type": "response.output_item.added", "item": {**message, "content": []}}
        yield {"type": "response.output_text.delta", "item_id": message["id"], "delta": reply.text}
        content = [{"type": "output_text", "text": reply.text}]
        yield {"type": "response.output_item.done", "item": {**message, "content": content}}
    for index, (name, arguments) in enumerate(reply.calls):
        yield {"type": "response.output_item.done", "item": responses_item(f"{reply.id}_{index}", name, arguments)}
    prompt = INPUT + CACHE_READ + CACHE_WRITE
    usage = {
        "input_tokens": prompt,
        "input_tokens_details": {"cached_tokens": CACHE_READ, "cache_write_tokens": CACHE_WRITE},
        "output_tokens": OUTPUT,
        "total_tokens": prompt + OUTPUT,
    }
    yield {"type": "response.completed", "response": {"id": reply.id, "usage": usage}}


def responses_item(call: str, name: str, arguments: dict | str) -> dict:
    if name == "web_search":
        # The vendor's server searches, and only tells the program that it did.
        return {"type": "web_search_call", "id": call, "status": "completed", "action": {"type": "search", **arguments}}
    if isinstance(arguments, str):
        return {"type": "custom_tool_call", "call_id": call, "name": name, "input": arguments}
    namespace, _, name = name.rpartition(".")
    item = {"type": "function_call", "call_id": call, "name": name, "arguments": json.dumps(arguments)}
    return {**item, "namespace": namespace} if namespace else item


def chat(reply: Reply) -> Iterator[dict | str]:
    chunk = {"id": reply.id, "object": "chat.completion.chunk", "created": 1, "model": reply.model}
    calls = [
        {
            "index": index,
            "id": f"{reply.id}_{index}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        for index, (name, arguments) in enumerate(reply.calls)
    ]
    delta = {"role": "assistant", "content": reply.text, **({"tool_calls": calls} if calls else {})}
    yield {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    prompt = INPUT + CACHE_READ + CACHE_WRITE
    usage = {
        "prompt_tokens": prompt,
        "prompt_tokens_details": {"cached_tokens": CACHE_READ, "cache_write_tokens": CACHE_WRITE},
        "completion_tokens": OUTPUT,
        "total_tokens": prompt + OUTPUT,
    }
    end = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if calls else "stop"}
    yield {**chunk, "choices": [end], **({"usage": usage} if reply.is_metered else {})}
    yield "[DONE]"


def gemini(reply: Reply) -> Iterator[dict]:
    parts = [{"text": reply.text}] if reply.text else []
    for index, (name, arguments) in enumerate(reply.calls):
        parts.append({"functionCall": {"id": f"{reply.id}_{index}", "name": name, "args": arguments}})
    usage = {
        "promptTokenCount": INPUT + CACHE_READ,
        "cachedContentTokenCount": CACHE_READ,
        "candidatesTokenCount": OUTPUT,
        "totalTokenCount": INPUT + CACHE_READ + OUTPUT,
    }
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
    yield {"responseId": reply.id, "candidates": [candidate], "usageMetadata": usage}


# By the end of the request's path.
WIRES = {"/messages": anthropic, "/responses": responses, "/chat/completions": chat, ":streamGenerateContent": gemini}


def tools_offered(body: dict) -> list[str]:
    """The names of a request's tools, in any of the formats."""
    # For most of its models, Codex has them in an item of the input.
    listed = [tool for holder in (body, *body.get("input", [])) for tool in holder.get("tools") or []]
    tools = [each for tool in listed for each in tool.get("functionDeclarations") or tool.get("tools") or [tool]]
    return [tool.get("name") or tool.get("function", {}).get("name") or tool.get("type") or next(iter(tool)) for tool in tools]
