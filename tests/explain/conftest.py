import pytest

import inklab
from inklab import synthetic


@pytest.fixture(scope="session")
def models():
    samples = synthetic.digits(4)
    classics = {name: inklab.train(samples, preset=name) for name in ("classic-hmm", "classic-lvq")}
    return {"default": inklab.load_model(), **classics}


@pytest.fixture(scope="session")
def inks():
    return {sample.label: sample.ink for sample in synthetic.digits(1)}
