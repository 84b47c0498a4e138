"""Tiny causal models with random weights, which need no download."""

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from support import WITH_SLIP

END = "<|endoftext|>"
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
WIDE = SIZES | {"intermediate_size": 64, "initializer_range": 0.2}
CONFIGURATIONS = {
    "llama": WIDE,
    "gpt2": SIZES | {"initializer_range": 0.2},
    "mistral": WIDE | {"num_key_value_heads": 2, "sliding_window": 24},
    "bert": WIDE,
}


def tiny_model(folder, kind="llama", seed=0):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(special_tokens=[END], initial_alphabet=alphabet, vocab_size=330)
    tokenizer.train_from_iterator([WITH_SLIP], trainer)
    wrapped = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token=END)
    wrapped.save_pretrained(folder)
    torch.manual_seed(seed)
    config = transformers.AutoConfig.for_model(kind, vocab_size=330, **CONFIGURATIONS[kind])
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    return str(folder)
