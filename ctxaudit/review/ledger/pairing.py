"""Which row belongs to which piece, after headings and files were renamed and text was edited."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from ctxaudit.agents.pointed_to import is_moved_document
from ctxaudit.review.ledger.memory import Memory
from ctxaudit.review.pieces import Piece

_ALIKE = 0.5


def pair_labels(pieces: Sequence[Piece], memories: Mapping[str, Memory]) -> dict[str, str]:
    """From each piece's label to the one that it had at the last update, for the pieces that were there."""
    pairs: dict[str, str] = {}
    free = dict(memories)

    def pair(piece: Piece, label: str) -> None:
        pairs[piece.label] = label
        del free[label]

    def by(key: Callable[[str, str], Hashable], candidates: Iterable[Piece]) -> None:
        waiting = defaultdict(list)
        for label, memory in free.items():
            waiting[key(label, memory.seen.digest)].append(label)
        for piece in candidates:
            if free and piece.label not in pairs and (twins := waiting.get(key(piece.label, piece.digest))):
                pair(piece, twins.pop(0))

    named = [piece for piece in pieces if piece.label in memories]
    by(lambda label, digest: (label, digest), named)
    by(lambda label, digest: (label.partition("#")[0], digest), pieces)
    # A section that moves may leave some lines behind, under its old heading.
    by(lambda _, digest: digest, (piece for piece in pieces if is_moved_document(piece.path)))
    # An edited section keeps its row, though a copy in another file still has the old words.
    for piece in named:
        if piece.label in free and piece.label not in pairs and _likeness(piece, free[piece.label]) >= _ALIKE:
            pair(piece, piece.label)
    by(lambda _, digest: digest, pieces)
    by(lambda label, _: label, named)
    scores = [
        (score, piece.at_start, piece, label)
        for label, memory in free.items()
        for piece in (pieces if memory.sketch else ())
        if piece.label not in pairs and (score := _likeness(piece, memory)) >= _ALIKE
    ]
    for *_, piece, label in sorted(scores, key=lambda row: row[:2], reverse=True):
        if label in free and piece.label not in pairs:
            pair(piece, label)
    return pairs


def _likeness(piece: Piece, memory: Memory) -> float:
    earlier = memory.sketch.split()
    return len(set(piece.sketch).intersection(earlier)) / max(len(piece.sketch), len(earlier), 1)
