"""Shorter context files: what moves where, what is deleted, and why. Nothing here writes a file."""

from ctxaudit.moves.holds import Hold
from ctxaudit.prune.model import Addition, Cut, FileTotal, Move, Obstacle, Pruning, Start, Target
from ctxaudit.prune.plan import prune

__all__ = ["Addition", "Cut", "FileTotal", "Hold", "Move", "Obstacle", "Pruning", "Start", "Target", "prune"]
