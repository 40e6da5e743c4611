"""Invents memories from a seed: the words of `coding-notes` in new orders, and rare names as real projects have."""

import random
import re
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import accumulate

from sets import Record, rows

CATEGORIES = ("decision", "pattern", "concept", "note", "task")


class Inventor:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        counts = Counter(re.findall(r"[a-z]+", " ".join(note["text"] for note in rows("coding-notes", "corpus"))))
        self.words, self.weights = list(counts), list(accumulate(counts.values()))

    def phrase(self, length: int) -> str:
        return " ".join(self.random.choices(self.words, cum_weights=self.weights, k=length))

    def rare(self, prefix: str, count: int) -> str:
        """One of `count` names, of which the first few are common."""
        return f"{prefix}{int(count ** self.random.random())}"

    def sentence(self) -> str:
        return f"{self.phrase(6).capitalize()} {self.rare('job', 20000)} {self.phrase(4)}."

    def memory(self) -> Record:
        """Most are one sentence, and one in fifty is a page."""
        sentences = 20 if self.random.random() < 0.02 else 1
        date = (datetime.now(UTC) - timedelta(days=730 * self.random.random())).isoformat()
        return {
            "title": self.phrase(4).capitalize(),
            "content": " ".join(self.sentence() for _ in range(sentences)),
            "category": self.random.choice(CATEGORIES),
            "importance": self.random.randint(1, 5),
            "tags": sorted({self.rare("area", 300) for _ in range(2)}),
            "created_at": date,
            "updated_at": date,
        }
