"""The network in PyTorch, and how it is fitted. `habitstream.repairs.learned.network` runs the result in numpy."""

from collections.abc import Iterable, Iterator
from itertools import repeat

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from habitstream.repairs.learned.features import ANCHORS, LETTER_ROWS, MEASURE_VALUES, MEASURES, ngram_rows
from habitstream.repairs.learned.network import DILATIONS, KINDS, WIDTH
from models.recipe.examples import BLANK, Examples
from models.recipe.injection import TAGS
from models.recipe.labels import EITHER, FREE

HIDDEN = 128
_TABLE_RATE = 0.1
_ROW_DROPOUT = torch.tensor([0, 0.02, 0, 0.12, 0.03, 0.1, 0.15])  # real speech has words and n-grams that chat lacks


class Scorer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # The table is too large for a dense gradient, so `fit` steps the rows that a batch touches.
        self.register_buffer("table", torch.randn(LETTER_ROWS, WIDTH) * 0.01)
        self.register_buffer("table_moments", torch.full((LETTER_ROWS,), 1e-9))
        self.convolutions = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.anchors = nn.Linear((ANCHORS + 1) * WIDTH, HIDDEN)
        self.measures = nn.EmbeddingBag(MEASURES * MEASURE_VALUES, HIDDEN, mode="sum")
        nn.init.normal_(self.measures.weight, std=0.05)
        self.mix = nn.Linear(HIDDEN, WIDTH)
        self.verdict = nn.Linear(WIDTH, 2)
        self.side_tasks = nn.Linear(WIDTH, KINDS + TAGS)

    def forward(self, letters: torch.Tensor, batch: Examples, dropout: float = 0) -> tuple[torch.Tensor, torch.Tensor]:
        """Return each candidate's log-odds as an injected and a real repair, and each letter's for its kind and tag."""
        present = torch.from_numpy(batch.kinds != BLANK)[:, None].float()
        states = _drop(letters, dropout) * present
        for dilation, convolution in zip(DILATIONS, self.convolutions, strict=True):
            padded = functional.pad(states, (0, 0, dilation, dilation))
            around = torch.cat([padded[: -2 * dilation], states, padded[2 * dilation :]], 1)
            states = states + torch.relu(convolution(around)) * present
        described = torch.from_numpy(batch.described).long()
        turn_starts = np.repeat(batch.letter_starts[:-1], np.diff(batch.candidate_starts))
        anchors = described[:, :ANCHORS] + torch.from_numpy(turn_starts)[:, None]
        lengths = anchors[:, 1] + 1 - anchors[:, 0]
        firsts = lengths.cumsum(0) - lengths
        inside = torch.arange(int(lengths.sum())) + torch.repeat_interleave(anchors[:, 0] - firsts, lengths)
        mean = functional.embedding_bag(inside, states, firsts, mode="mean")
        seen = torch.cat([states.index_select(0, anchors.flatten()).view(-1, ANCHORS * WIDTH), mean], 1)
        hidden = self.anchors(_drop(seen, dropout))
        hidden = torch.relu(hidden + self.measures(described[:, ANCHORS:] + torch.arange(MEASURES) * MEASURE_VALUES))
        return self.verdict(torch.relu(self.mix(hidden))), self.side_tasks(states)

    def fit(
        self, injected: Iterable[Examples], real: Iterable[Examples] | None, steps: int, rate: float, dropout: float
    ) -> None:
        """Step on a batch from each stream. With no real ones, the real verdict copies the injected one."""
        optimiser = torch.optim.AdamW(self.parameters(), rate, weight_decay=0.02, fused=True)
        for step, made_up, said in zip(range(steps), injected, real or repeat(None), strict=False):
            pace = min((step + 1) / 50, 1 - step / steps)
            optimiser.param_groups[0]["lr"] = rate * pace
            batch = made_up + said if said else made_up
            rows = _rows(batch)
            kept = (torch.rand(rows.shape) > _ROW_DROPOUT).float()
            letters = functional.embedding_bag(rows, self.table, mode="sum", per_sample_weights=kept).requires_grad_()
            log_odds, side = self(letters, batch, dropout)
            split = len(made_up.verdicts)
            log_odds = torch.cat([log_odds[:split, 0], log_odds[split:, 1]]) if said else log_odds[:, 0]
            optimiser.zero_grad()
            _loss(log_odds, side, batch).backward()
            nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimiser.step()
            self._step_table(rows, kept, letters.grad, _TABLE_RATE * pace)
        if not real:
            with torch.no_grad():
                self.verdict.weight[1], self.verdict.bias[1] = self.verdict.weight[0], self.verdict.bias[0] - 1.5

    def _step_table(self, rows: torch.Tensor, kept: torch.Tensor, gradient: torch.Tensor, rate: float) -> None:
        """Adagrad with one moment a row."""
        squares = gradient.square().mean(1)
        for column, weights in zip(rows.T.contiguous(), kept.T, strict=True):
            self.table_moments.index_add_(0, column, squares * weights)
            self.table.index_add_(0, column, gradient * (-rate * weights * self.table_moments[column].rsqrt())[:, None])

    @torch.no_grad()
    def arrays(self) -> dict[str, np.ndarray]:
        """Return the weights as `Network` takes them, with the table in 8 bits."""
        step = self.table.abs().max() / 127
        arrays = {
            "table": (self.table / step).round().to(torch.int8),
            "table_step": step.reshape(1),
            "convolutions": torch.stack([layer.weight.T.reshape(3, WIDTH, WIDTH) for layer in self.convolutions]),
            "convolution_biases": torch.stack([layer.bias for layer in self.convolutions]),
            "anchors": self.anchors.weight.T.reshape(ANCHORS + 1, WIDTH, HIDDEN),
            "measures": self.measures.weight + self.anchors.bias / MEASURES,
        }
        for name, layer in (("mix", self.mix), ("verdict", self.verdict), ("side", self.side_tasks)):
            arrays |= {name: layer.weight.T, f"{name}_bias": layer.bias}
        return {name: array.detach().contiguous().numpy().copy() for name, array in arrays.items()}


def shuffled(examples: Examples, size: int, random: np.random.Generator) -> Iterator[Examples]:
    """Yield batches of `size` turns without end."""
    while True:
        yield from map(examples.take, np.array_split(random.permutation(len(examples)), len(examples) // size))


def _rows(batch: Examples) -> torch.Tensor:
    return torch.from_numpy(np.hstack([batch.rows, ngram_rows(batch.rows[:, 0])]).astype(np.int64))


def _drop(values: torch.Tensor, rate: float) -> torch.Tensor:
    return values * ((torch.rand(values.shape) > rate) / (1 - rate)) if rate else values


def _loss(log_odds: torch.Tensor, side: torch.Tensor, batch: Examples) -> torch.Tensor:
    verdicts, kinds, tags = (torch.from_numpy(values).long() for values in (batch.verdicts, batch.kinds, batch.tags))
    judged = verdicts != EITHER
    cuts = functional.binary_cross_entropy_with_logits(log_odds[judged], verdicts[judged].float(), reduction="sum")
    kind = functional.cross_entropy(
        side[:, :KINDS], kinds.masked_fill(kinds == FREE, BLANK), ignore_index=BLANK, reduction="sum"
    )
    tag = functional.cross_entropy(side[:, KINDS:], tags, ignore_index=0, reduction="sum")
    return (cuts + 0.3 * kind + 0.15 * tag) / len(batch)
