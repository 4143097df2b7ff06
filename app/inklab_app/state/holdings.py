"""A collection's samples in memory, with the counts that the pages show."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from inklab.collection import Collection, Move
from inklab.collection.survey import Survey


@dataclass
class Holdings:
    collection: Collection
    survey: Survey = field(default_factory=Survey)
    kinds: Counter[tuple[str | None, str, str]] = field(default_factory=Counter)  # by label, writer, device
    counts: Counter[str | None] = field(default_factory=Counter)  # by label

    @classmethod
    def of(cls, collection: Collection, survey: Survey) -> "Holdings":
        made = cls(collection, survey)
        for sample in survey.samples.values():
            made.kinds[sample.label, sample.writer, sample.device] += 1
        for (label, _, _), count in made.kinds.items():
            made.counts[label] += count
        return made

    def copy(self) -> "Holdings":
        """Safe while another thread changes the original, since a dictionary copies in one step."""
        survey = replace(self.survey, samples=self.survey.samples.copy(), stamps=self.survey.stamps.copy())
        return Holdings.of(self.collection, survey)

    def apply(self, moves: Iterable[Move]) -> None:
        """Follow files that were moved. A new file moves onto itself. Doing this twice does no harm."""
        for before, after in moves:
            self._remove(before.source)
            if not self.collection.in_trash(after):
                self._remove(after.source)
                self.survey.samples[after.source] = after
                self.kinds[after.label, after.writer, after.device] += 1
                self.counts[after.label] += 1

    def _remove(self, source: str) -> None:
        self.survey.stamps.pop(source, None)
        if sample := self.survey.samples.pop(source, None):
            _count_down(self.kinds, (sample.label, sample.writer, sample.device))
            _count_down(self.counts, sample.label)


def _count_down(counter: Counter, key: object) -> None:
    counter[key] -= 1
    if not counter[key]:
        del counter[key]
