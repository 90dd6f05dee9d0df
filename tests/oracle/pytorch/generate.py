"""Writes the expected values of `Tensor` and of gradients from PyTorch to `generated/`."""

import json
import re
import warnings
from pathlib import Path

import examples
import gradients
import graphs
import slopes
import tensors
import torch

FOLDER = Path(__file__).parent / "generated"


def main() -> None:
    warnings.simplefilter("ignore")
    FOLDER.mkdir(exist_ok=True)
    for family in (examples, gradients, graphs, slopes, tensors):
        cases = list(family.cases())
        # JSON has no words for these, so they are quoted.
        text = re.sub(r"-?Infinity|NaN", r'"\g<0>"', json.dumps(cases, separators=(",", ":")))
        (FOLDER / f"{family.__name__}.json").write_text(text)
        print(f"Wrote {len(cases)} cases of {family.__name__} from PyTorch {torch.__version__}")


if __name__ == "__main__":
    main()
