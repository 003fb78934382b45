"""The metamodel's rules and operations, repaired, and compiled once into Python functions."""

import contextlib
import math
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from svt.ocl import natives, runtime
from svt.ocl.compiler import Compiler, NameScope, Uses, operation_function
from svt.ocl.elements import ElementClasses, NoOcl
from svt.ocl.errata import Repair, repaired
from svt.ocl.metamodel import Body, Metaclass, Metamodel, Property
from svt.ocl.shortcuts import SHORTCUTS
from svt.ocl.syntax import parse
from svt.ocl.types import BOOLEAN, Code, OclError

_HEAD = re.compile(r"(\w+) ?=(.*)")


class OutOfTime(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Compiled:
    """A rule or an operation. If it has a `problem`, calling its function raises `NoOcl`.

    The function of a derive rule gives the value of `derives`.
    """

    body: Body
    text: str
    uses: Uses
    function: Callable[..., Any]
    premise: Callable[[Any], Any] = bool
    derives: Property | None = None
    is_ordered: bool = False
    is_native: bool = False
    problem: str | None = None


class Rulebook:
    """Without `shortcuts`, every operation that has OCL runs exactly as it is written."""

    def __init__(
        self, metamodel: Metamodel, repairs: Iterable[Repair] = (), *, shortcuts: bool = True
    ) -> None:
        self.metamodel, self._shortcuts = metamodel, shortcuts
        self.repairs: dict[str, list[Repair]] = defaultdict(list)
        for repair in repairs:
            self.repairs[repair.of].append(repair)
        self.deadline = math.inf
        self._scope: dict[str, Any] = {**vars(runtime), "check_time": self.check_time}
        self.compiled, self._derivations = cache(self._compile), cache(self._own_derivations)
        operations = [body for body in metamodel.bodies.values() if body.returns]
        methods = {body.name: self.compiled(body).function for body in operations}
        self._scope |= {operation_function(body): methods[body.name] for body in operations}
        self.classes = ElementClasses(metamodel, methods)

    def rule(self, name: str) -> Compiled:
        return self.compiled(self.metamodel.rules[name])

    def with_repairs(self, name: str, repairs: Sequence[Repair]) -> Compiled:
        """A rule with these repairs of its own, whatever the errata say."""
        if list(repairs) == self.repairs.get(name, []):
            return self.rule(name)
        return self._compile(self.metamodel.rules[name], repairs)

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime

    @contextlib.contextmanager
    def time_limit(self, seconds: float) -> Iterator[None]:
        self.deadline = time.monotonic() + seconds
        try:
            yield
        finally:
            self.deadline = math.inf

    def derivation(self, metaclass: Metaclass, property_: Property) -> Compiled | None:
        """The rule that gives this property, or one that shares its value, in this metaclass."""
        for name in (property_.name, *(p.name for p in metaclass.family(property_))):
            for owner in metaclass.lineage:
                if rule := self._derivations(owner.name).get(name):
                    return rule
        return None

    def _own_derivations(self, metaclass: str) -> dict[str, Compiled]:
        bodies = [*self.metamodel.rules.values(), *natives.DERIVATIONS]
        own = (self.compiled(b) for b in bodies if b.context == metaclass and b.kind == "derive")
        return {rule.derives.name: rule for rule in own if rule.derives}

    def _compile(self, body: Body, repairs: Sequence[Repair] | None = None) -> Compiled:
        compiler, text = Compiler(self.metamodel), body.ocl
        if native := natives.OPERATIONS.get(body.name):
            compiler.compile(parse(native.reads), NameScope.of(body))
            return Compiled(body, text, compiler.uses, native.function, is_native=True)
        try:
            if not text:
                raise OclError("the specification gives no OCL for it")
            text = repaired(text, self.repairs.get(body.name, ()) if repairs is None else repairs)
            derives, code = self._translate(compiler, body, text)
            function = self._function(body, code)
            premise = self._function(body, Code(code.premise, BOOLEAN))
        except (OclError, RecursionError, SyntaxError, MemoryError) as error:
            problem = str(error) if isinstance(error, OclError) else "it is nested too deeply"
            return Compiled(body, text, compiler.uses, _refusing(body, problem), problem=problem)
        if body.name in natives.SEEKS_REDEFINITION:
            function = natives.unless_left_out(function)
        if self._shortcuts and repairs is None and body.name in SHORTCUTS:
            function = SHORTCUTS[body.name](function)
        elif body.returns and all(t.name in ("Boolean", "String") for _, t in body.parameters):
            function = natives.remembered(function)
        return Compiled(body, text, compiler.uses, function, premise, derives, code.type.ordered)

    def _translate(self, compiler: Compiler, body: Body, text: str) -> tuple[Property | None, Code]:
        derives, wanted = None, body.returns or BOOLEAN
        if body.kind == "derive":
            # The head is split off first, since `=` binds more tightly than `and`.
            head = _HEAD.fullmatch(text)
            derives = head and self.metamodel.classes[body.context].properties.get(head[1])
            if not head or not derives or not derives.is_derived:
                raise OclError("it does not start with the derived property that it defines")
            text, wanted = head[2], derives.type
        code = compiler.compile(parse(text), NameScope.of(body))
        code = compiler.converted(code, wanted, "its value")
        if wanted.distinct and not code.type.distinct:
            source = f"present({code})" if code.type.nullable else code
            return derives, Code(f"unique({source})", code.type)
        if wanted.name == BOOLEAN.name:
            return derives, code._replace(source=f"bool({code})")
        return derives, code

    def _function(self, body: Body, code: Code) -> Callable[..., Any]:
        parameters = "".join(f", p_{name}" for name, _ in body.parameters)
        # Only recursion that carries a collection of visited elements can take exponential time.
        guard = "check_time() or " if any(type_.many for _, type_ in body.parameters) else ""
        source = compile(f"lambda self{parameters}: {guard}{code}", body.name, "eval")
        function: Callable[..., Any] = eval(source, self._scope)
        return function


def _refusing(body: Body, problem: str) -> Callable[..., Any]:
    def refuse(*_: object) -> None:
        raise NoOcl(f"{body.name} cannot be evaluated: {problem}")

    return refuse
