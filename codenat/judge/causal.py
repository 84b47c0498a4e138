"""A pretrained causal language model, through transformers."""

import os
from collections.abc import Iterator, Sequence
from inspect import signature
from itertools import takewhile
from typing import Any

import numpy as np
import torch
from huggingface_hub import snapshot_download
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache, DynamicLayer
from transformers import logging as transformers_logging

from codenat.arrays import Floats
from codenat.errors import Error, first_line
from codenat.judge.local_models import folder_of
from codenat.judge.model_folders import CONFIGURATION_FILES, require_plain_data
from codenat.judge.questions import Question
from codenat.sources.text import NO_EDIT, TextEdit

CONTEXT, RELATED, FOLLOWING = 320, 128, 16
"""Sub-words that are read: before a line, from elsewhere, and after an edit."""
_WINDOW, _OVERLAP = 1024, 256  # Sub-words, in reading a whole file.


def _device() -> str:
    """Return the fastest device that is present."""
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def _precision(device: str) -> torch.dtype:
    """Choose bfloat16 where the hardware has it, which at least halves memory and time."""
    if device == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has = torch.cpu.get_capabilities()
        is_native = device == "cpu" and bool(has.get("avx512_bf16") or has.get("amx_bf16"))
    return torch.bfloat16 if is_native else torch.float32


def _common_prefix(one: Sequence[int], other: Sequence[int]) -> int:
    """Return the length of the common prefix."""
    return sum(takewhile(bool, map(int.__eq__, one, other)))


class CausalModel:
    """A pretrained model with its tokenizer, which gives texts their probabilities."""

    def __init__(self, name: str, may_download: bool) -> None:
        """Load the model. One that is on this machine is used as it is, without the hub."""
        transformers_logging.set_verbosity_error()
        transformers_logging.disable_progress_bar()
        try:
            try:
                self._load(name, local_files_only=True)
            except OSError:
                if not may_download:
                    raise
                self._load(name, local_files_only=False)
        except Exception as error:  # Transformers raises many kinds for a model that it cannot use.
            raise Error(
                f"{name!r} cannot be loaded: give a causal model with safetensors weights, "
                f"as a folder or by its name on Hugging Face ({first_line(error)})"
            ) from None

    def _load(self, name: str, local_files_only: bool) -> None:
        options: dict[str, Any] = {"local_files_only": local_files_only, "trust_remote_code": False}
        if not (local_files_only or os.path.isdir(name)):
            snapshot_download(name, allow_patterns=list(CONFIGURATION_FILES))
        if folder := folder_of(name):
            require_plain_data(folder)
            # Given a name, the hub's client may call home even for files that it has.
            name = str(folder) if local_files_only else name
        self._device = _device()
        model: Any
        model, loaded = AutoModelForCausalLM.from_pretrained(
            name,
            use_safetensors=True,
            dtype=_precision(self._device),
            attn_implementation="eager",  # A configuration could name a kernel to download.
            output_loading_info=True,
            **options,
        )
        self._model = model.to(self._device).eval()
        # Transformers has renamed this argument, and the field of the output with it.
        self._past = (
            "cache" if "cache" in signature(model.forward).parameters else "past_key_values"
        )
        if loaded["missing_keys"] or self._looks_ahead():
            raise ValueError("it was not trained to predict the next token")
        self._tokenizer = AutoTokenizer.from_pretrained(name, **options)
        if not self._ids("text"):
            raise FileNotFoundError("its tokenizer is missing")
        first = self._tokenizer.bos_token_id
        self._opening: int = self._tokenizer.eos_token_id or 0 if first is None else first

    @torch.inference_mode()
    def _looks_ahead(self) -> bool:
        """Whether it sees what it is to predict, as a masked model does that loads as causal."""
        one, other = self._model(torch.tensor([[1, 2], [1, 3]], device=self._device)).logits[:, 0]
        return not torch.allclose(one, other, rtol=0.02, atol=0.02)

    @property
    def vocabulary(self) -> int:
        """How many sub-words the model has."""
        return len(self._tokenizer)

    def _encoded(self, text: str, **options: bool) -> Any:
        """Tokenize a text. Source text that spells a special token is only text."""
        return self._tokenizer(
            text, add_special_tokens=False, split_special_tokens=True, verbose=False, **options
        )

    def _ids(self, text: str) -> list[int]:
        return list(self._encoded(text).input_ids)

    @torch.inference_mode()
    def _read(self, ids: list[int], first: int, past: Any = None) -> tuple[Floats, Any]:
        """Return the log-probabilities of the sub-words from `first` on, and the keys and values.

        `past` holds those of a text that agrees with this one before `first`.
        """
        is_plain = isinstance(past, DynamicCache) and all(
            type(layer) is DynamicLayer for layer in past.layers
        )
        kept = first - 1 if is_plain else 0  # A recurrent or windowed state cannot be cut back.
        if kept and (surplus := past.get_seq_length() - kept):
            past.crop(-surplus)
        tensor = torch.tensor(ids, device=self._device)
        output = self._model(
            tensor[None, kept:-1],
            use_cache=True,
            logits_to_keep=len(ids) - first,
            **{self._past: past if kept else None},
        )
        table = output.logits[0, first - len(ids) :].float().log_softmax(-1)
        log_probability = table.gather(1, tensor[first:, None])[:, 0]
        return log_probability.cpu().numpy().astype(float), getattr(output, self._past, None)

    def ratios(self, question: Question) -> list[float]:
        """Return the log-probability of the text with each edit, less that without it."""
        opening = [self._opening, *self._ids(question.related)[:RELATED]]
        skipped = max(len(self._ids(question.before)) - CONTEXT, 0)

        def ids_of(edit: TextEdit) -> list[int]:
            return opening + self._ids(question.before + edit.applied(question.text))[skipped:]

        original, edited = ids_of(NO_EDIT), list(map(ids_of, question.edits))
        # By edit: the first sub-word that it changes.
        firsts = [
            min(_common_prefix(original, ids), len(original) - 1, len(ids) - 1) for ids in edited
        ]
        # By edit: the sub-words left off the end. Both texts are read up to the same character.
        unread = [
            max(_common_prefix(original[:first:-1], ids[:first:-1]) - FOLLOWING, 0)
            for first, ids in zip(firsts, edited, strict=True)
        ]
        of_original, past = self._read(
            original[: len(original) - min(unread)], lowest := min(firsts)
        )
        ratios = [0.0] * len(edited)
        for n in sorted(range(len(edited)), key=firsts.__getitem__, reverse=True):
            with_edit, past = self._read(edited[n][: len(edited[n]) - unread[n]], firsts[n], past)
            without_edit = of_original[firsts[n] - lowest : len(original) - unread[n] - lowest]
            ratios[n] = float(with_edit.sum() - without_edit.sum())
        return ratios

    def bits(self, text: str) -> float:
        """Return the bits for each character, which compare across vocabularies."""
        log, _ = self._read([self._opening, *self._ids(text)], 1)
        return float(-log.sum() / np.log(2) / len(text))

    def sub_words(self, text: str) -> Iterator[tuple[int, int, float]]:
        """Yield each sub-word's start, end and log-probability; last, those of the text's end."""
        encoded, last = (
            self._encoded(text, return_offsets_mapping=True),
            self._tokenizer.eos_token_id,
        )
        ids = [self._opening, *encoded.input_ids, self._opening if last is None else last]
        window = min(getattr(self._model.config, "max_position_embeddings", _WINDOW), _WINDOW)
        step, parts = window - (overlap := min(_OVERLAP, window // 2)), []
        for first in range(1, len(ids), step):
            start = max(first - overlap, 0)
            parts.append(self._read(ids[start : first + step], first - start)[0])
        spans = [*encoded.offset_mapping, (len(text), len(text) + 1)]
        for (start, end), log_probability in zip(
            spans, np.concatenate(parts).tolist(), strict=True
        ):
            yield start, end, log_probability
