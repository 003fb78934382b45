"""Eclipse's classic OCL, from the Pilot's jar, evaluating on the same elements as we do."""

import json
import os
import re
from pathlib import Path

from rules.mutation import NO_ANSWER
from svt.ocl.elements import Element, as_items

_SOURCE = Path(__file__).with_name("EclipseOcl.java")
_COMPILER = "org.eclipse.jdt.internal.compiler.batch.Main"
_LIMIT = 300.0


class NoAnswer(Exception):
    """Eclipse refused the text, gave invalid, or could not go on."""


class Eclipse:
    """`borrowed` are the operations that it called, has no body for, and took from us."""

    def __init__(self, tool, sandbox, metamodel):
        java = [tool.support["java"], "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xss4m"]
        flags = ["-21", "-proc:none", "-nowarn", "-cp", tool.binary, "-d", sandbox.folder]
        compiler = sandbox.spawn([*java, "-cp", tool.binary, _COMPILER, *flags, _SOURCE])
        compiled = compiler.finish(_LIMIT, "compile")
        assert not compiled.exit_code, compiled.stderr.decode()
        path = os.pathsep.join([str(sandbox.folder), str(tool.binary)])
        self._child = sandbox.spawn([*java, "-cp", path, _SOURCE.stem])
        self._elements, self._state, self.borrowed = {}, None, set()
        classes = [_metaclass(metaclass) for metaclass in metamodel.classes.values()]
        self._ask(enumerations=metamodel.enumerations, classes=classes)

    def parse(self, compiled):
        text = compiled.text.partition("=")[2] if compiled.derives else compiled.text
        self._ask(parse=compiled.body.name, context=compiled.body.context, text=_adapted(text))

    def evaluate(self, rule, element, readings, state):
        """The value, as a list. Eclipse forgets the model whenever `state` is another."""
        forget, self._state = state != self._state, state
        (self_,) = self.encoded(element)
        value = self._ask(evaluate=rule.body.name, self=self_, readings=readings, forget=forget)
        return value if isinstance(value, list) else [] if value is None else [value]

    def encoded(self, value):
        return [self._handle(i) if isinstance(i, Element) else i for i in as_items(value)]

    def _handle(self, element):
        place = "model" if hasattr(element.graph, "details") else "library"
        handle = f"{place} {element.meta.name} {element.id}"
        self._elements[handle] = element
        return handle

    def _ask(self, /, **request):
        while True:
            output = self._child.exchange(json.dumps(request).encode(), _LIMIT, "evaluate")
            reply = json.loads(output.stdout)
            if "none" in reply:
                raise NoAnswer(reply["none"])
            if "value" in reply:
                return reply["value"]
            request = self._data(*reply["ask"])

    def _data(self, handle, name, arguments):
        element = self._elements[handle]
        try:
            if arguments is None:
                return self.encoded(getattr(element, name))
            self.borrowed.add(name)
            operation = getattr(element, f"op_{name.partition('::')[2]}")
            return self.encoded(operation(*map(self._decoded, arguments)))
        except NO_ANSWER:
            return None

    def _decoded(self, value):
        if isinstance(value, list):
            return tuple(map(self._decoded, value))
        return self._elements.get(value, value)


def _metaclass(metaclass):
    own = (p for p in metaclass.own_properties if metaclass.properties[p.name] is p)
    # Each operation is also there under a name that is not dispatched. See `_adapted`.
    named = [(o.short_name, o) for o in metaclass.own_operations]
    named += [(f"{metaclass.name}_{name}", o) for name, o in metaclass.operations.items()]
    return {
        "name": metaclass.name,
        "generals": [general.name for general in metaclass.generals],
        "properties": {p.attribute: _typed(p.name, p.type, p.is_unique) for p in own},
        "operations": [_operation(name, operation) for name, operation in named],
        "dispatch": {name: operation.name for name, operation in metaclass.operations.items()},
    }


def _operation(name, operation):
    parameters = [_typed(*parameter) for parameter in operation.parameters]
    return {
        "id": operation.name,
        "result": _typed(name, operation.returns),
        "parameters": parameters,
    }


def _typed(name, type_, unique=True):
    return {**type_._asdict(), "name": name, "type": type_.name, "unique": unique}


def _adapted(text):
    """Classic OCL has no call of an inherited operation, and converts no collection by itself."""
    text = re.sub(r"\bself\.oclAsType\((\w+)\)\.(\w+)\(", r"self.\1_\2(", text)
    # An explicit collect is told from an implicit one by its variable.
    text = re.sub(r"->collect\((\w+)(?! ?\||\w)", r"->collect(each | each.\1", text)
    pieces, open_lets = [], []
    for piece in re.split(r"('(?:[^'\\]|\\.)*'|\blet \w+ ?: ?[\w()]+ ?=|\bin\b)", text):
        if let := re.fullmatch(r"let \w+ ?: ?(?:(\w+)\()?.*=", piece):
            open_lets.append(f")->as{let[1]}() in" if let[1] else ") in")
            piece += " ("
        pieces.append(open_lets.pop() if piece == "in" else piece)
    return "".join(pieces)
