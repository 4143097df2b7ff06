"""Which engines each preset is made of."""

from inklab.engines.engine import Engine
from inklab.engines.hmm import Hmm
from inklab.engines.lvq import Lvq
from inklab.engines.shape import Shape

KINDS: dict[str, tuple[type[Engine], ...]] = {
    "default": (Hmm, Lvq, Shape),
}
