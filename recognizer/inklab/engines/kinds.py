"""Which engines each preset is made of."""

from inklab.engines.classic_hmm import ClassicHmm
from inklab.engines.classic_lvq import ClassicLvq
from inklab.engines.engine import Engine
from inklab.engines.hmm import Hmm
from inklab.engines.lvq import Lvq
from inklab.engines.shape import Shape

KINDS: dict[str, tuple[type[Engine], ...]] = {
    "default": (Hmm, Lvq, Shape),
    "classic-hmm": (ClassicHmm,),
    "classic-lvq": (ClassicLvq,),
}
