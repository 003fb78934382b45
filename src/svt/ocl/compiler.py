"""Checks the names and types of an OCL expression, and translates it into a Python expression.

Nothing of the text reaches Python but names that the metamodel has, numbers and quoted strings.
"""

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from svt.ocl.metamodel import Body, Metamodel, Property
from svt.ocl.syntax import Tree
from svt.ocl.types import BOOLEAN, INTEGER, METATYPE, NUMBER, STRING, VOID, Code, OclError, Type

_CONSTANTS = {
    "true": Code("True", BOOLEAN, premise="False"),
    "false": Code("False", BOOLEAN),
    "null": Code("None", Type(VOID, nullable=True)),
}
_ITERATORS = ("select", "reject", "any", "exists", "forAll", "collect", "isUnique", "closure")
_LIBRARY_LOOKUPS = ("resolveGlobal", "specializesFromLibrary", "redefinesFromLibrary")
# Operation -> (its parameters, its result, its source). The collection is {0}.
_ON_COLLECTIONS: Mapping[str, tuple[tuple[str, ...], str, str]] = {
    "size": ((), "number", "len({0})"),
    "isEmpty": ((), "boolean", "(not {0})"),
    "notEmpty": ((), "boolean", "bool({0})"),
    "first": ((), "item", "at({0}, 1)"),
    "last": ((), "item", "last({0})"),
    "at": (("number",), "item", "at({0}, {1})"),
    "indexOf": (("item",), "number", "index_of({0}, {1})"),
    "includes": (("item",), "boolean", "({1} in {0})"),
    "excludes": (("item",), "boolean", "({1} not in {0})"),
    "includesAll": (("items",), "boolean", "set({0}).issuperset({1})"),
    "including": (("item",), "wider", "({0} + listed({1}))"),
    "append": (("item",), "wider", "({0} + listed({1}))"),
    "prepend": (("item",), "wider", "(listed({1}) + {0})"),
    "union": (("items",), "wider", "({0} + {1})"),
    "excluding": (("item",), "same", "without({0}, ({1},))"),
    "intersection": (("items",), "set", "intersection({0}, {1})"),
    "subSequence": (("number", "number"), "same", "{0}[{1} - 1 : {2}]"),
    "flatten": ((), "same", "{0}"),
    "asSequence": ((), "same", "{0}"),
    "asOrderedSet": ((), "same", "unique({0})"),
    "asSet": ((), "set", "unique({0})"),
}


@dataclass
class Uses:
    """What an expression reads. Each property is paired with the metaclass of its source."""

    own_properties: dict[tuple[str, Property], None] = field(default_factory=dict)
    """Those that are read from `self`."""
    properties: dict[tuple[str, Property], None] = field(default_factory=dict)
    operations: dict[Body, None] = field(default_factory=dict)
    library_names: dict[str, None] = field(default_factory=dict)


@dataclass(frozen=True)
class NameScope:
    """`implicit` are the sources of a bare name, innermost first. The last is `self`."""

    variables: Mapping[str, Code]
    implicit: tuple[Code, ...]

    @classmethod
    def of(cls, body: Body) -> "NameScope":
        self_ = Code("self", Type(body.context))
        parameters = {
            name: Code(f"p_{name}", type_._replace(distinct=False))
            for name, type_ in body.parameters
        }
        return cls({"self": self_, **parameters}, (self_,))

    def with_variable(self, name: str, code: Code) -> "NameScope":
        return replace(self, variables={**self.variables, name: code})


def operation_function(operation: Body) -> str:
    """The name of its compiled function, for a call that is not dispatched."""
    return operation.name.replace("::", "__")


class Compiler:
    """Compiles one rule or operation. Raises `OclError`."""

    def __init__(self, metamodel: Metamodel) -> None:
        self._metamodel = metamodel
        self._numbers = itertools.count()
        self.uses = Uses()

    def compile(self, tree: Tree, scope: NameScope) -> Code:
        code: Code = getattr(self, f"_{tree.data}")(scope, *tree.children)
        return code

    def converted(self, code: Code, wanted: Type, what: str) -> Code:
        """A single value passes for a collection, and an element for one of a narrower kind."""
        if (code.type.many and not wanted.many) or not self._overlap(code.type.name, wanted.name):
            raise OclError(f"{what} must be {wanted}, and is {code.type}")
        return code.as_many if wanted.many else code

    # Values

    def _name(self, scope: NameScope, name: str) -> Code:
        if code := _CONSTANTS.get(name) or scope.variables.get(name):
            return code
        for source in scope.implicit:
            if self._property_of(source.type, name):
                return self._navigate(source, name)
        raise OclError(f"{name} is not a variable, or a property of {scope.implicit[0].type}")

    def _literal(self, _: NameScope, enumeration: str, written: str) -> Code:
        name = written.removeprefix("_").strip("'")
        if name not in self._metamodel.enumerations.get(enumeration, ()):
            raise OclError(f"{enumeration}::{name} is not an enumeration literal")
        return Code(repr(name), Type(str(enumeration)))

    def _string(self, _: NameScope, quoted: str) -> Code:
        return Code(repr(_unquoted(quoted)), STRING)

    def _integer(self, _: NameScope, digits: str) -> Code:
        return Code(str(int(digits)), INTEGER)

    def _unlimited(self, _: NameScope) -> Code:
        return Code("UNLIMITED", INTEGER)

    def _collection(self, scope: NameScope, kind: str, _: str | None, arguments: Tree) -> Code:
        items, name = [self.compile(item, scope) for item in arguments.children], VOID
        for item in items:
            name = self._common(name, self.converted(item, item.type.item, "an item").type.name)
        source = f"present(({', '.join(map(str, items))},))" if items else "()"
        return Code(source, Type(name, many=True, ordered=kind not in ("Set", "Bag")))

    def _range(self, scope: NameScope, _: str, *bounds: Tree) -> Code:
        low, high = (self._typed(bound, scope, INTEGER) for bound in bounds)
        return Code(f"(check_time() or span({low}, {high}))", Type(NUMBER, many=True, ordered=True))

    def _let(self, scope: NameScope, name: str, declared: Tree, initial: Tree, body: Tree) -> Code:
        *kind, type_name = declared.children
        wanted = Type(self._type_named(str(type_name)), many=bool(kind))
        value = self.converted(self.compile(initial, scope), wanted, name)
        source = f"unique({value})" if kind in (["Set"], ["OrderedSet"]) else value.source
        variable = Code(self._fresh(), value.type._replace(name=wanted.name))
        result = self.compile(body, scope.with_variable(name, variable))
        bound = (f"(lambda {variable}: {each})({source})" for each in (result, result.premise))
        return Code(next(bound), result.type, next(bound))

    def _if(self, scope: NameScope, condition: Tree, *branches: Tree) -> Code:
        test = self._typed(condition, scope, BOOLEAN)
        yes, no = (self.compile(branch, scope) for branch in branches)
        if yes.type.many or no.type.many:
            yes, no = yes.as_many, no.as_many
        premise = f"({yes.premise} if {test} else {no.premise})"
        return Code(f"({yes} if {test} else {no})", self._either(yes.type, no.type), premise)

    # Operators

    def _implies(self, scope: NameScope, *operands: Tree) -> Code:
        a, b = self._booleans(scope, operands)
        return Code(f"(not {a} or {b})", BOOLEAN, f"({a} and {b.premise})")

    def _and(self, scope: NameScope, *operands: Tree) -> Code:
        a, b = self._booleans(scope, operands)
        return Code(f"({a} and {b})", BOOLEAN, f"({a.premise} or {b.premise})")

    def _or(self, scope: NameScope, *operands: Tree) -> Code:
        a, b = self._booleans(scope, operands)
        return Code(f"({a} or {b})", BOOLEAN, f"({a.premise} if {a} else {b.premise})")

    def _xor(self, scope: NameScope, *operands: Tree) -> Code:
        a, b = self._booleans(scope, operands)
        return Code(f"((not {a}) != (not {b}))", BOOLEAN)

    def _not(self, scope: NameScope, operand: Tree) -> Code:
        return Code(f"(not {self._typed(operand, scope, BOOLEAN)})", BOOLEAN)

    def _equality(self, scope: NameScope, left: Tree, operator: str, right: Tree) -> Code:
        a, b = self.compile(left, scope), self.compile(right, scope)
        if not self._overlap(a.type.name, b.type.name):
            raise OclError(f"{a.type} is compared with {b.type}")
        form, premise = "{}", "True"
        if a.type.many or b.type.many:
            a, b = a.as_many, b.as_many
            form, premise = "{}" if a.type.ordered and b.type.ordered else "set({})", f"bool({a})"
        elif a.type.name == b.type.name == BOOLEAN.name:
            form = "bool({})"
        elif a.type.name == NUMBER and operator == "<>":
            # A forbidden size says nothing of an empty collection.
            premise = f"bool({a})"
        sign = "==" if operator == "=" else "!="
        return Code(f"({form.format(a)} {sign} {form.format(b)})", BOOLEAN, premise)

    def _comparison(self, scope: NameScope, left: Tree, operator: str, right: Tree) -> Code:
        a, b = (self._typed(operand, scope, INTEGER) for operand in (left, right))
        # An upper limit says nothing of an empty collection.
        premise = f"({a} > 0)" if operator in ("<", "<=") else "True"
        return Code(f"({a} {operator} {b})", BOOLEAN, premise)

    def _sum(self, scope: NameScope, left: Tree, operator: str, right: Tree) -> Code:
        a = self.compile(left, scope)
        wanted = STRING if operator == "+" and a.type.name == STRING.name else INTEGER
        a, b = self.converted(a, wanted, "an operand"), self._typed(right, scope, wanted)
        return Code(f"({a} {operator} {b})", wanted)

    # Navigation and calls

    def _property(self, scope: NameScope, source: Tree, name: str) -> Code:
        value = self.compile(source, scope)
        if not value.type.many:
            return self._navigate(value, name)
        item = Code(self._fresh(), value.type.item)
        return _collected(value, item, self._navigate(item, name), keeps_null=False)

    def _navigate(self, source: Code, name: str) -> Code:
        if source.type.name == METATYPE and name == "qualifiedName":
            return Code(f"{_safe(source, 'NULL')}.qualifiedName", STRING._replace(nullable=True))
        if not (property_ := self._property_of(source.type, name)):
            raise OclError(f"{source.type} has no property {name}")
        uses = self.uses.own_properties if source.source == "self" else self.uses.properties
        uses[source.type.name, property_] = None
        null = "NULL_MANY" if property_.type.many else "NULL"
        return Code(f"{_safe(source, null)}.{property_.attribute}", property_.type)

    def _implicit_call(self, scope: NameScope, name: str, arguments: Tree) -> Code:
        sources = (s for s in scope.implicit if self._operation_of(s.type, name))
        return self._invoke(scope, next(sources, scope.implicit[0]), name, arguments.children)

    def _call(self, scope: NameScope, source: Tree, name: str, arguments: Tree) -> Code:
        value = self.compile(source, scope)
        if value.type.many:
            item = Code(self._fresh(), value.type.item)
            result = self._invoke(scope, item, name, arguments.children)
            return _collected(value, item, result, keeps_null=False)
        return self._invoke(scope, value, name, arguments.children)

    def _invoke(self, scope: NameScope, source: Code, name: str, arguments: Sequence[Tree]) -> Code:
        if code := self._built_in(scope, source, name, arguments):
            return code
        if not (operation := self._operation_of(source.type, name)) or not operation.returns:
            raise OclError(f"{source.type} has no operation {name}")
        if len(arguments) != len(operation.parameters):
            raise OclError(f"{name} takes {len(operation.parameters)} arguments")
        values = [
            self.converted(self.compile(argument, scope), type_, f"{parameter} of {name}").source
            for argument, (parameter, type_) in zip(arguments, operation.parameters, strict=True)
        ]
        if name in _LIBRARY_LOOKUPS and arguments[0].data == "string":
            self.uses.library_names[_unquoted(arguments[0].children[0])] = None
        # Operations build their results from sets, so no order can be relied on.
        returns = operation.returns._replace(ordered=False)
        if source.source == "(self)":
            self.uses.operations[operation] = None
            return Code(f"{operation_function(operation)}(self, {', '.join(values)})", returns)
        for metaclass in self._metamodel.subclasses(source.type.name):
            self.uses.operations[metaclass.operations[name]] = None
        target = _safe(source, "NULL_CALL_MANY" if returns.many else "NULL_CALL")
        return Code(f"{target}.op_{name}({', '.join(values)})", returns)

    def _built_in(
        self, scope: NameScope, source: Code, name: str, arguments: Sequence[Tree]
    ) -> Code | None:
        is_element = source.type.name in self._metamodel.classes
        element = _safe(source, "NULL")
        match name, arguments:
            case "toString", [] if source.type.name == NUMBER:
                return Code(f"str({source})", STRING)
            case "oclType", [] if is_element:
                return Code(f"{element}.meta", Type(METATYPE, nullable=True))
            case "oclIsKindOf", [kind] if is_element and kind.data != "name":
                other = self._typed(kind, scope, Type(METATYPE))
                return Code(f"({other}.name in {element}.meta.kinds)", BOOLEAN)
            case "oclIsKindOf", [kind] if is_element:
                return Code(f"{element}.is_{self._kind(kind, source.type)}", BOOLEAN)
            case "oclIsTypeOf", [kind] if is_element:
                metaclass = repr(self._kind(kind, source.type))
                return Code(f"(({element}.meta or NULL).name == {metaclass})", BOOLEAN)
            case "oclAsType", [kind] if is_element:
                metaclass = self._kind(kind, source.type)
                is_general = metaclass in self._metamodel.classes[source.type.name].kinds
                if source.source == "self" and is_general:
                    # `_invoke` takes the brackets to mean the inherited operation.
                    return Code("(self)", Type(metaclass))
                return Code(f"as_kind({source}, 'is_{metaclass}')", Type(metaclass, nullable=True))
        return None

    # Collections

    def _arrow(
        self, scope: NameScope, source: Tree, name: str, variable: str | None, arguments: Tree
    ) -> Code:
        items, given = self.compile(source, scope).as_many, arguments.children
        if name in _ITERATORS and len(given) == 1:
            return self._iterate(scope, items, name, variable, given[0])
        if name == "selectByKind" and len(given) == 1 and not variable:
            kind, item = self._kind(given[0], items.type), Code(self._fresh(), items.type.item)
            selected = f"tuple([{item} for {item} in {items} if {_safe(item, 'NULL')}.is_{kind}])"
            return Code(selected, items.type._replace(name=kind, nullable=False))
        if name not in _ON_COLLECTIONS or variable or len(given) != len(_ON_COLLECTIONS[name][0]):
            raise OclError(f"a collection has no operation {name} that takes these arguments")
        parameters, result, form = _ON_COLLECTIONS[name]
        # What is added to a collection may be of any kind of element.
        wanted = Type("Element") if result == "wider" and self._is_class(items.type) else items.type
        types = {"number": INTEGER, "item": wanted.item, "items": wanted._replace(many=True)}
        values = [self._typed(a, scope, types[p]) for a, p in zip(given, parameters, strict=True)]
        results = {
            "number": INTEGER,
            "boolean": BOOLEAN,
            "item": Type(items.type.name, nullable=True),
            "set": items.type._replace(ordered=False),
            "same": items.type,
        }
        type_ = results.get(result) or self._either(items.type, values[0].as_many.type)
        subject = {"excludes": items, "includesAll": values and values[0]}.get(name)
        return Code(form.format(items, *values), type_, f"bool({subject})" if subject else "True")

    def _iterate(
        self, scope: NameScope, items: Code, name: str, variable: str | None, body: Tree
    ) -> Code:
        item = Code(self._fresh(), items.type.item)
        implicit = replace(scope, implicit=(item, *scope.implicit))
        value = self.compile(body, scope.with_variable(variable, item) if variable else implicit)
        loop = f"for {item} in {items}"
        if name == "collect":
            return _collected(items, item, value, keeps_null=True)
        if name == "isUnique":
            return Code(f"is_unique(tuple({value} {loop}))", BOOLEAN, f"bool({items})")
        if name == "closure":
            reached = Type(self._common(items.type.name, value.type.name), many=True)
            if reached.name != items.type.name:
                return self._iterate(scope, Code(items.source, reached), name, variable, body)
            return Code(f"closure({items}, lambda {item}: {value.as_many})", reached)
        test = self.converted(value, BOOLEAN, f"the body of {name}")
        forms = {
            "select": Code(f"tuple([{item} {loop} if {test}])", items.type),
            "reject": Code(f"tuple([{item} {loop} if not {test}])", items.type),
            "any": Code(
                f"next(({item} {loop} if {test}), None)", Type(item.type.name, nullable=True)
            ),
            "exists": Code(f"any({test} {loop})", BOOLEAN),
            "forAll": Code(f"all({test} {loop})", BOOLEAN, f"any({test.premise} {loop})"),
        }
        return forms[name]

    # Types

    def _typed(self, tree: Tree, scope: NameScope, wanted: Type) -> Code:
        return self.converted(self.compile(tree, scope), wanted, "an operand")

    def _booleans(self, scope: NameScope, operands: Sequence[Tree]) -> list[Code]:
        return [self._typed(operand, scope, BOOLEAN) for operand in operands]

    def _is_class(self, type_: Type) -> bool:
        return type_.name in self._metamodel.classes

    def _property_of(self, type_: Type, name: str) -> Property | None:
        metaclass = self._metamodel.classes.get(type_.name)
        return metaclass.properties.get(name) if metaclass else None

    def _operation_of(self, type_: Type, name: str) -> Body | None:
        metaclass = self._metamodel.classes.get(type_.name)
        return metaclass.operations.get(name) if metaclass else None

    def _type_named(self, name: str) -> str:
        if not (type_name := self._metamodel.type_named(name)):
            raise OclError(f"{name} is not a type")
        return type_name

    def _kind(self, tree: Tree, of: Type) -> str:
        name = str(tree.children[0]) if tree.data == "name" else "the argument"
        if name not in self._metamodel.classes:
            raise OclError(f"{name} is not a metaclass")
        if not self._overlap(name, of.name):
            raise OclError(f"no {of.name} is a {name}")
        return name

    def _overlap(self, one: str, other: str) -> bool:
        """Whether one value can be of both types."""
        subclasses = self._metamodel.subclasses(one)
        return one == other or VOID in (one, other) or any(other in c.kinds for c in subclasses)

    def _common(self, one: str, other: str) -> str:
        classes = self._metamodel.classes
        if one == other or VOID in (one, other):
            return other if one == VOID else one
        if one not in classes or other not in classes:
            raise OclError(f"{one} and {other} have no type in common")
        return next(c.name for c in classes[one].lineage if c.name in classes[other].kinds)

    def _either(self, one: Type, other: Type) -> Type:
        name = self._common(one.name, other.name)
        return Type(name, one.many, one.ordered and other.ordered, one.nullable or other.nullable)

    def _fresh(self) -> str:
        return f"v{next(self._numbers)}"


def _collected(items: Code, item: Code, value: Code, *, keeps_null: bool) -> Code:
    source = f"[{value} for {item} in {items}]"
    if value.type.many:
        ordered = items.type.ordered and value.type.ordered
        return Code(f"flat({source})", value.type._replace(ordered=ordered, distinct=False))
    type_ = Type(value.type.name, True, items.type.ordered, keeps_null and value.type.nullable)
    return Code(f"tuple({source})" if keeps_null else f"present(tuple({source}))", type_)


def _safe(source: Code, null: str) -> str:
    return f"({source} or {null})" if source.type.nullable else source.source


def _unquoted(quoted: Any) -> str:
    return re.sub(r"\\(.)", r"\1", quoted[1:-1])
