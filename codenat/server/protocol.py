"""JSON-RPC on a pair of streams.

Pygls's own loop leaves a malformed or untimely request without an answer, so that the client
waits for ever, and it loses its place in the stream after a bad header.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
    JsonRpcParseError,
    JsonRpcServerNotInitialized,
)
from pygls.io_ import StdoutWriter
from pygls.protocol import JsonRPCRequestMessage, LanguageServerProtocol

SURPRISAL = "codenat/surprisal"
"""Our own request. It names a document, as that for semantic tokens does."""

# Anywhere in the line, since the unread body of a message with a bad header may come before it.
_LENGTH = re.compile(rb"content-length:[ \t]*(\d{1,9})\s*$", re.IGNORECASE)


def _bodies(stream: BinaryIO) -> Iterator[bytes | None]:
    """Yield each message's content, or None if its headers give no length."""
    length, has_headers = None, False
    for line in iter(stream.readline, b""):
        if match := _LENGTH.search(line):
            length = int(match[1])
        if line.strip():
            has_headers = True
        elif has_headers:
            yield None if length is None else stream.read(length)
            length, has_headers = None, False


def _parsed(body: bytes | None) -> dict[str, Any]:
    """Return a message's content as a JSON object, or raise the error to answer it with."""
    if body is None:
        raise JsonRpcParseError("the headers need a Content-Length: the content's size in bytes")
    try:
        data = json.loads(body.decode())
    except (ValueError, RecursionError) as error:
        raise JsonRpcParseError(f"the content is not JSON in UTF-8: {error}") from None
    if not isinstance(data, dict):
        raise JsonRpcInvalidRequest("a message must be one JSON object")
    return data


class StrictProtocol(LanguageServerProtocol):
    """Pygls's protocol with a loop that checks each message, and refuses a bad one."""

    def serve(self, incoming: BinaryIO, outgoing: BinaryIO) -> bool:
        """Handle messages until `exit` or their end. Return whether `shutdown` came first."""
        self.set_writer(StdoutWriter(outgoing))
        with suppress(SystemExit, BrokenPipeError):
            for body in _bodies(incoming):
                data = {}
                try:
                    self._receive(data := _parsed(body))
                except JsonRpcException as error:
                    self._refuse(data, error)
        return self._shutdown

    def _refuse(self, data: dict[str, Any], error: JsonRpcException) -> None:
        """Answer a bad request with an error, or log a bad notification."""
        if "id" not in data and isinstance(data.get("method"), str):
            # A notification takes no answer, and the protocol lets an unknown one be dropped.
            if not isinstance(error, JsonRpcMethodNotFound | JsonRpcServerNotInitialized):
                message = f"codenat: ignored {data['method']}: {error}"
                self._server.window_log_message(
                    types.LogMessageParams(types.MessageType.Warning, message)
                )
        else:
            number = data["id"] if type(data.get("id")) in (int, str) else None
            answer = {"code": error.code, "message": error.message}
            self._send_data({"jsonrpc": self.VERSION, "id": number, "error": answer})

    def _receive(self, data: dict[str, Any]) -> None:
        """Check a message, and hand it to pygls."""
        if "method" not in data and data.keys() & {"result", "error"}:
            with suppress(Exception):  # An answer is never answered, however bad it is.
                self.handle_message(self.structure_message(data))
            return
        method = data.get("method")
        if data.get("jsonrpc") != self.VERSION or not isinstance(method, str):
            raise JsonRpcInvalidRequest('a message needs "jsonrpc": "2.0" and a method\'s name')
        if type(data.get("id", 0)) not in (int, str):
            raise JsonRpcInvalidRequest("an id must be an integer or a string")
        self._require_timely(method)
        self._get_handler(method)  # Raises for an unknown method, whatever its params.
        message = self._structured(method, data)
        if isinstance(message, types.DidChangeTextDocumentNotification):
            uri, workspace = message.params.text_document.uri, self.workspace
            if workspace.get_text_document(uri) not in workspace.text_documents.values():
                raise JsonRpcInvalidParams(f"{uri} is not open: send didOpen first")
        self.handle_message(message)

    def _require_timely(self, method: str) -> None:
        """Raise if a method comes before `initialize` or after `shutdown`, or initializes twice."""
        if method == types.EXIT:
            return
        if self._shutdown:
            raise JsonRpcInvalidRequest("the server is shut down: send exit")
        if not self._workspace and method != types.INITIALIZE:
            raise JsonRpcServerNotInitialized("the server is not initialized: send initialize")
        if self._workspace and method == types.INITIALIZE:
            raise JsonRpcInvalidRequest("the server is initialized already")

    def _structured(self, method: str, data: dict[str, Any]) -> Any:
        """Return a message as lsprotocol's record for its method, or raise if it does not fit."""
        like = types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL if method == SURPRISAL else method
        kind, answer, params, _ = types.METHOD_TO_TYPES[like]
        if ("id" in data) != bool(answer):
            raise JsonRpcInvalidRequest(f"{method} takes {'an' if answer else 'no'} id")
        try:
            if like != method:
                structured = self._converter.structure(data["params"], types.SemanticTokensParams)
                return JsonRPCRequestMessage(data["id"], method, self.VERSION, structured)
            # Some clients send `{}` or `[]` to a method without params.
            return self._converter.structure(data if params else data | {"params": None}, kind)
        except Exception:  # Lsprotocol's converters raise many kinds.
            raise JsonRpcInvalidParams(
                f"the params are not valid {getattr(params, '__name__', method)}"
            ) from None
