"""Writes the expected values of `Tensor`, of networks and of gradients from PyTorch to `generated/`."""

import json
import re
import warnings
from pathlib import Path

import creation
import elementwise
import examples
import functional
import gradients
import graphs
import indexing
import initializers
import layers
import np_nn
import optimizers
import products
import ranking
import reductions
import resizing
import schedules
import shapes
import slopes
import tensors
import torch

FOLDER = Path(__file__).parent / "generated"
FAMILIES = (creation, elementwise, gradients, graphs, indexing, products, ranking, reductions, shapes, slopes, tensors)
NETWORKS = (examples, functional, initializers, layers, np_nn, optimizers, resizing, schedules)


def main() -> None:
    warnings.simplefilter("ignore")
    FOLDER.mkdir(exist_ok=True)
    for family in (*FAMILIES, *NETWORKS):
        cases = list(family.cases())
        # JSON has no words for these, so they are quoted.
        text = re.sub(r"-?Infinity|NaN", r'"\g<0>"', json.dumps(cases, separators=(",", ":")))
        (FOLDER / f"{family.__name__}.json").write_text(text)
        print(f"Wrote {len(cases)} cases of {family.__name__} from PyTorch {torch.__version__}")


if __name__ == "__main__":
    main()
