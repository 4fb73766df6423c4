"""Fits the trees with LightGBM, and lays them out as `habitstream.repairs.learned.trees` reads them."""

from typing import Any

import lightgbm
import numpy as np

from habitstream.repairs.learned.trees import DEPTH, NETWORK_SHARE, SLOTS, leaf_by_answers
from models.recipe.examples import Array

_TREES = 400
_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.06,
    "max_depth": DEPTH,
    "num_leaves": SLOTS,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.3,
    "lambda_l2": 20,
    "max_bin": 63,
    "num_threads": 1,
    "verbose": -1,
}


def fit_trees(rows: Array, verdicts: Array, weights: Array) -> dict[str, Array]:
    data = lightgbm.Dataset(rows.copy(), verdicts.copy(), weight=weights.copy(), init_score=NETWORK_SHARE * rows[:, 0])
    trees = lightgbm.train(_SETTINGS, data, _TREES).dump_model()["tree_info"]
    columns = np.zeros((len(trees), SLOTS), np.int64)
    thresholds, leaves = np.zeros((2, len(trees), SLOTS), np.float32)

    def place(tree: int, node: dict[str, Any], slot: int) -> None:
        if slot >= SLOTS:
            leaves[tree, slot - SLOTS] = node["leaf_value"]
            return
        columns[tree, slot], thresholds[tree, slot] = node.get("split_feature", 0), node.get("threshold", 0)
        place(tree, node.get("left_child", node), 2 * slot)  # an early leaf fills both branches
        place(tree, node.get("right_child", node), 2 * slot + 1)

    for index, tree in enumerate(trees):
        place(index, tree["tree_structure"], 1)
    arrays: dict[str, Array] = {
        "columns": columns,
        "thresholds": thresholds,
        "leaves": leaves,
        "leaf_by_answers": leaf_by_answers(),
    }
    return {name: array.ravel() for name, array in arrays.items()}
