"""Learning platforms. Each module's `claim` says whose each entry of a folder is, if it knows the folder."""

from collections.abc import Callable

from judge.intake.handin import Share
from judge.intake.platforms import blackboard, canvas, eclass, moodle
from judge.intake.tree import Node

# The most distinctive names first.
PLATFORMS: dict[str, Callable[[Node, list[Node]], list[Share]]] = {
    "Moodle": moodle.claim,
    "Blackboard": blackboard.claim,
    "Canvas": canvas.claim,
    "Open eClass": eclass.claim,
}
