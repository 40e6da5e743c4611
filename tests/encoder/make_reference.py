"""Fills in reference.jsonl: the word pieces and the vector that the published model gives for each text there.

Usage: make_reference.py FOLDER [FILE]

FOLDER holds tokenizer.json and onnx/model.onnx from huggingface.co/Xenova/all-MiniLM-L6-v2: the unquantised model.
Needs the packages onnxruntime and tokenizers. To add a case, add a line with only "text" and run this.
"""

import importlib
import json
import math
import sys
from pathlib import Path

MAX_PIECES = 256
# Vectors are written as integers, which keeps the file small and the cosine within 0.00002.
VECTOR_LENGTH = 1000


def main(folder: Path, cases: Path) -> None:
    # Imported by name, so that the type checker does not need them installed.
    tokenizer = importlib.import_module("tokenizers").Tokenizer.from_file(str(folder / "tokenizer.json"))
    session = importlib.import_module("onnxruntime").InferenceSession(folder / "onnx" / "model.onnx")
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True

    lines = []
    for line in cases.read_bytes().splitlines():
        text = json.loads(line)["text"]
        start, *pieces, end = tokenizer.encode(text).ids
        ids = [start, *pieces[: MAX_PIECES - 2], end]
        inputs = {"input_ids": [ids], "attention_mask": [[1] * len(ids)], "token_type_ids": [[0] * len(ids)]}
        mean = session.run(None, inputs)[0][0].mean(axis=0).tolist()
        scale = VECTOR_LENGTH / math.hypot(*mean)
        case = {"text": text, "pieces": pieces, "vector": [round(value * scale) for value in mean]}
        lines.append(json.dumps(case, separators=(",", ":")) + "\n")
    cases.write_text("".join(lines), newline="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]) if len(sys.argv) > 2 else Path(__file__).with_name("reference.jsonl"))
