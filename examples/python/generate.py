#!/usr/bin/env python3
"""Answers a question with SmolLM2-135M, one token a call. The keys and values are updated in place.

    generate.py 'What is the capital of France?'

Needs `pip install 'mlirc[torch]' transformers`.
"""

import argparse
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor, nn

import mlirc

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


class FixedCache:
    """Keys and values with room for every position: two tensors for each layer."""

    def __init__(self, tensors: tuple[Tensor, ...], position: Tensor) -> None:
        self.tensors, self.position = list(tensors), position

    def update(self, keys: Tensor, values: Tensor, layer: int, *_: Any, **__: Any) -> tuple[Tensor, Tensor]:
        for at, new in (2 * layer, keys), (2 * layer + 1, values):
            self.tensors[at] = self.tensors[at].index_copy(2, self.position, new)
        return self.tensors[2 * layer], self.tensors[2 * layer + 1]


class Step(nn.Module):
    """From a token, its position and the cache, to the likeliest next token and the new cache."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, token: Tensor, position: Tensor, *tensors: Tensor) -> tuple[Tensor, ...]:
        cache = FixedCache(tensors, position[None])
        is_seen = torch.arange(tensors[0].shape[2]) <= position
        logits = self.model(
            input_ids=token.view(1, 1),
            position_ids=position.view(1, 1),
            attention_mask=is_seen.view(1, 1, 1, -1),
            past_key_values=cache,
        ).logits
        return logits[0, 0].argmax(), *cache.tensors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("question")
    parser.add_argument("--length", type=int, default=256, help="the most tokens, of question and answer together")
    options = parser.parse_args()

    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    chat = [{"role": "user", "content": options.question}]
    prompt = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_dict=False)
    if len(prompt) >= options.length:
        parser.error(f"the question takes {len(prompt)} tokens; raise --length")

    model = transformers.AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32).eval()
    shape = 1, model.config.num_key_value_heads, options.length, model.config.head_dim
    cache = [np.zeros(shape, np.float32) for _ in range(2 * model.config.num_hidden_layers)]
    examples = torch.tensor(0), torch.tensor(0), *map(torch.from_numpy, cache)
    step = mlirc.from_torch(Step(model), *examples, donate=range(2, len(examples)))

    tokens = list(prompt)
    for position in range(options.length - 1):
        likeliest, *cache = step(tokens[position], position, *cache)
        if position == len(tokens) - 1:
            if likeliest == tokenizer.eos_token_id:
                break
            tokens.append(int(likeliest))
    print(tokenizer.decode(tokens[len(prompt) :]))


if __name__ == "__main__":
    main()
