"""A script in which the simulated glove plays blackjack."""

from overhand_nodes.glove.script import FIST, FLAT, MIDDLE, Step, move, relax, right, wait


def cautious_player() -> list[Step]:
    """It cannot see the cards. So it bets low and stands, again and again, and the game takes what is timely."""
    bet = [Step(0.6, (0.0, -0.55, 0.0), FLAT), Step(0.6), Step(0.25, bends=FIST), Step(0.3), *relax()]
    return [*bet, *move(MIDDLE, 0.5), *wait(1.5), *right(), *wait(1.5)]
