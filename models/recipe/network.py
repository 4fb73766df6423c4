"""The network in PyTorch, and how it is fitted. `habitstream.repairs.learned.network` runs the result in numpy."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from habitstream.repairs.learned.description import BEHIND, MEASURE_VALUES, Anchors
from habitstream.repairs.learned.letter_rows import TABLE_ROWS, with_ngrams
from habitstream.repairs.learned.network import ANCHORS, DILATIONS, MEASURES, VIEWS, WIDTH
from models.recipe.examples import BLANK, Array, Examples, ranges
from models.recipe.labels import EITHER, FREE
from models.recipe.phrases import TAGS

HIDDEN = 128
KINDS = 3  # fluent, repair, filler

# Real speech has words and n-grams that the training text lacks.
_ROW_DROPOUT = torch.tensor([0, 0.02, 0, 0.15, 0, 0.05, 0.15, 0.25])


class Batch(NamedTuple):
    """Turns, and for each candidate its weight and whether it is real. Injected repairs have a verdict of their own."""

    examples: Examples
    weights: Array
    real: Array


class Schedule(NamedTuple):
    steps: int
    rate: float
    table_rate: float
    dropout: float


class Scorer(nn.Module):
    table: Tensor
    table_moments: Tensor

    def __init__(self) -> None:
        super().__init__()
        # The table is too large for a dense gradient, so `fit` steps the rows that a batch touches.
        self.register_buffer("table", torch.randn(TABLE_ROWS, WIDTH) * 0.01)
        self.register_buffer("table_moments", torch.full((TABLE_ROWS,), 1e-9))
        self.convolutions = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.views = nn.Linear(VIEWS * WIDTH, HIDDEN)
        self.measures = nn.EmbeddingBag(MEASURES * MEASURE_VALUES, HIDDEN, mode="sum")
        nn.init.normal_(self.measures.weight, std=0.05)
        self.mix = nn.Linear(HIDDEN, WIDTH)
        self.verdict = nn.Linear(WIDTH, 2)
        self.by_letter = nn.Linear(WIDTH, KINDS + TAGS + 1)

    def forward(self, letters: Tensor, batch: Examples, dropout: float = 0) -> tuple[Tensor, Tensor]:
        """Return each candidate's log-odds as an injected and a real repair, and each letter's for its labels."""
        states, by_letter = self._read(_drop(letters, dropout), batch)
        starts = np.repeat(batch.letter_starts, batch.candidates)
        places = batch.described[:, :ANCHORS] + starts[:, None]
        anchors, horizons = Anchors(*places.T), batch.described[:, ANCHORS] + starts
        first, parts = np.asarray(anchors.first), np.asarray(anchors.where_restart_parts)
        seen = states.index_select(0, torch.from_numpy(places.ravel() % len(states))).view(-1, ANCHORS, WIDTH)
        views = [
            seen.flatten(1),
            _peaks(states, first, np.asarray(anchors.last) + 1),
            _peaks(states, np.maximum(first - BEHIND, starts), first),
            _peaks(states, parts, horizons),
            (seen[:, 1:7:5] * seen[:, 5:8:2]).flatten(1),
        ]
        measures = torch.from_numpy(batch.described[:, -MEASURES:] + np.arange(MEASURES) * MEASURE_VALUES)
        hidden = torch.relu(self.views(_drop(torch.cat(views, 1), dropout)) + self.measures(measures))
        return self.verdict(torch.relu(self.mix(hidden))), by_letter

    def _read(self, letters: Tensor, batch: Examples) -> tuple[Tensor, Tensor]:
        """Return each letter's last state, and the log-odds of its labels."""
        # Training is much faster in 16 bits, but only on lengths that come again.
        precision = torch.bfloat16 if self.training else torch.float32
        length, padding = len(letters), (0, 0, 0, -len(letters) % 128)
        present = functional.pad(torch.from_numpy(batch.labels[:, :1] != BLANK).to(precision), padding)
        states = functional.pad(letters.to(precision), padding) * present
        with torch.autocast("cpu", enabled=self.training):
            for dilation, convolution in zip(DILATIONS, self.convolutions, strict=True):
                around = torch.cat([states.roll(dilation, 0), states, states.roll(-dilation, 0)], 1)
                states = states + torch.relu(convolution(around)) * present
            by_letter = self.by_letter(states)
        return states[:length].float(), by_letter[:length].float()

    def fit(self, batches: Iterable[Batch], schedule: Schedule) -> None:
        torch.set_flush_denormal(True)
        # Muon takes the inner matrices further in a step than Adam does: about 3 points of average precision.
        matrices = {layer.get_parameter("weight"): None for layer in (*self.convolutions, self.views, self.mix)}
        others = [weights for weights in self.parameters() if weights not in matrices]
        optimisers: tuple[torch.optim.Optimizer, ...] = (
            torch.optim.Muon(list(matrices), weight_decay=0.03, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, weight_decay=0.03, fused=True),
        )
        for step, batch in zip(range(schedule.steps), batches, strict=False):
            pace = min((step + 1) / 50, 1 - step / schedule.steps)
            rows = table_rows(batch.examples)
            kept = (torch.rand(rows.shape) > _ROW_DROPOUT).float()
            letters = functional.embedding_bag(rows, self.table, mode="sum", per_sample_weights=kept).requires_grad_()
            self.zero_grad()
            log_odds, by_letter = self.forward(letters, batch.examples, schedule.dropout)
            torch.autograd.backward(_loss(log_odds, by_letter, batch))
            nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = schedule.rate * pace
                optimiser.step()
            assert letters.grad is not None
            self._step_table(rows, kept, letters.grad, schedule.table_rate * pace)

    @torch.no_grad()
    def start_real_verdict(self) -> None:
        """Start the verdict on real repairs, which are rarer, from the one on injected repairs."""
        self.verdict.weight[1], self.verdict.bias[1] = self.verdict.weight[0], self.verdict.bias[0] - 1.5

    def _step_table(self, rows: Tensor, kept: Tensor, gradient: Tensor, rate: float) -> None:
        """Adagrad with one moment a row."""
        squares = gradient.square().mean(1)
        for column, weights in zip(rows.T.contiguous(), kept.T, strict=True):
            self.table_moments.index_add_(0, column, squares * weights)
            self.table.index_add_(0, column, gradient * (-rate * weights * self.table_moments[column].rsqrt())[:, None])

    @torch.no_grad()
    def arrays(self) -> dict[str, Array]:
        """Return the weights as `Network` takes them, with the table in 8 bits."""
        step = self.table.abs().max() / 127
        layers = [layer for layer in self.convolutions if isinstance(layer, nn.Linear)]
        fluent, repair, filler, _, inside = self.by_letter.weight[: KINDS + 2]
        starts = self.by_letter.weight[KINDS + 3 : -1]  # for each part of speech: inside a phrase, and opening one
        opens = starts[1::2].mean(0) - inside
        arrays = {
            "table": (self.table / step).round().to(torch.int8),
            "table_step": step.reshape(1),
            "convolutions": torch.stack([layer.weight.T.reshape(3, WIDTH, WIDTH) for layer in layers]),
            "convolution_biases": torch.stack([layer.bias for layer in layers]),
            "views": self.views.weight.T,
            "measures": self.measures.weight + self.views.bias / MEASURES,
            "mix": self.mix.weight.T,
            "mix_bias": self.mix.bias,
            "verdict": self.verdict.weight.flip(0).T,
            "verdict_bias": self.verdict.bias.flip(0),
            "letter_opinions": torch.stack([repair - fluent, filler - fluent, inside - starts.mean(0), opens]).T,
            "hesitation": self.by_letter.weight[-1],
            "hesitation_bias": self.by_letter.bias[-1:],
        }
        return {name: array.detach().contiguous().numpy().copy() for name, array in arrays.items()}


def table_rows(batch: Examples) -> Tensor:
    return torch.from_numpy(with_ngrams(batch.rows.tobytes()).T.astype(np.int64, order="C"))


def _peaks(states: Tensor, starts: Array, ends: Array) -> Tensor:
    """Return the highest of each stretch's states, and of zero."""
    lengths = np.maximum(ends - starts, 0)
    inside, offsets = ranges(starts, lengths), np.cumsum(lengths) - lengths
    return torch.relu(functional.embedding_bag(torch.from_numpy(inside), states, torch.from_numpy(offsets), mode="max"))


def _drop(values: Tensor, rate: float) -> Tensor:
    return values * ((torch.rand(values.shape) > rate) / (1 - rate)) if rate else values


def _loss(log_odds: Tensor, by_letter: Tensor, batch: Batch) -> Tensor:
    verdicts = torch.from_numpy(batch.examples.verdicts).float()
    kinds, tags, hesitant = torch.from_numpy(batch.examples.labels).long().T
    own = torch.where(torch.from_numpy(batch.real), log_odds[:, 1], log_odds[:, 0])
    weights = torch.from_numpy(batch.weights).float() * (verdicts != EITHER)
    cuts = functional.binary_cross_entropy_with_logits(own, verdicts, weights, reduction="sum")
    kinds = kinds.masked_fill(kinds == FREE, BLANK)
    kind = functional.cross_entropy(by_letter[:, :KINDS], kinds, ignore_index=BLANK, reduction="sum")
    tag = functional.cross_entropy(by_letter[:, KINDS:-1], tags, ignore_index=0, reduction="sum")
    hesitation = functional.binary_cross_entropy_with_logits(
        by_letter[:, -1], hesitant.float(), (hesitant != EITHER).float(), reduction="sum"
    )
    return (cuts + 0.2 * kind + 0.1 * tag + 0.5 * hesitation) / len(batch.examples)
