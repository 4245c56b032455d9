"""Learning platforms' downloads. Each `find_handins` returns nothing for a folder of another platform."""

from collections.abc import Callable

from judge.intake.handin import Handin
from judge.intake.platforms import blackboard, brightspace, canvas, eclass, ilias, moodle
from judge.intake.tree import Node

# The most distinctive names first.
PLATFORMS: dict[str, Callable[[Node, list[Node]], list[Handin]]] = {
    "Moodle": moodle.find_handins,
    "Blackboard": blackboard.find_handins,
    "Brightspace": brightspace.find_handins,
    "Canvas": canvas.find_handins,
    "Open eClass": eclass.find_handins,
    "ILIAS": ilias.find_handins,
}
