"""Which row belongs to which piece, after headings and files were renamed and text was edited."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence

from ctxaudit.review.ledger.memory import Memory
from ctxaudit.review.pieces import Piece

_ALIKE = 0.5


def pair_labels(pieces: Sequence[Piece], memories: Mapping[str, Memory]) -> dict[str, str]:
    """From each piece's label to the one that it had at the last update, for the pieces that were there."""
    keys: tuple[Callable[[str, str], Hashable], ...] = (
        lambda label, digest: (label, digest),
        lambda label, digest: (label.partition("#")[0], digest),
        # A section that moves may leave a few lines behind, under its old heading.
        lambda _, digest: digest,
        lambda label, _: label,
    )
    pairs: dict[str, str] = {}
    free = dict.fromkeys(memories)
    for key in keys:
        waiting = defaultdict(list)
        for label in free:
            waiting[key(label, memories[label].seen.digest)].append(label)
        for piece in pieces:
            if piece.label not in pairs and (twins := waiting.get(key(piece.label, piece.digest))):
                pairs[piece.label] = twins.pop(0)
                del free[pairs[piece.label]]
    for piece in (piece for piece in pieces if piece.label not in pairs):
        scores = {label: _likeness(piece, memories[label]) for label in free}
        if scores and scores[best := max(scores, key=scores.__getitem__)] >= _ALIKE:
            pairs[piece.label] = best
            del free[best]
    return pairs


def _likeness(piece: Piece, memory: Memory) -> float:
    earlier = memory.sketch.split()
    return len(set(piece.sketch).intersection(earlier)) / max(len(piece.sketch), len(earlier), 1)
