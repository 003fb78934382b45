"""Which members a member needs, judged by names alone."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from svt.explore.source import Member, ModelText


class Needs:
    def __init__(self, source: ModelText) -> None:
        self._source = source
        self._declarers: dict[str | None, list[Member]] = defaultdict(list)
        for index, member in source.declarations.items():
            self._declarers[source.words[index].name].append(member)

    def mentions(self, member: Member) -> set[str]:
        words, declarations = self._source.words, self._source.declarations
        names = (words[index].name for index in member.head if index not in declarations)
        return {name for name in names if name in self._declarers and name is not None}

    def closure(
        self, wanted: Iterable[Member], among: Collection[Member], *, with_imports: bool = False
    ) -> set[Member]:
        """The members, their owners, and a declaration of each name that they mention.

        With imports it errs the safe way, and takes every declaration of such a name.
        """
        available, kept, waiting = set(among), set[Member](), list(wanted)
        names, seen = set[str](), set[str]()
        if with_imports:
            waiting += self._imports(member for member in among if not member.owner)
        while waiting or names:
            if not waiting:
                names.remove(name := min(names))
                seen.add(name)
                declarers = [member for member in self._declarers[name] if member in available]
                waiting = declarers if with_imports or kept.isdisjoint(declarers) else []
            elif (member := waiting.pop()) not in kept:
                kept.add(member)
                names |= self.mentions(member) - seen
                waiting += [member.owner] if member.owner else []
                waiting += self._imports(member.children) if with_imports else []
        return kept

    def _imports(self, members: Iterable[Member]) -> list[Member]:
        return [member for member in members if "import" in self._source.texts(member.head[:2])]
