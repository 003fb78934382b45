"""The base of all records: frozen fields, each with an RDF predicate, and a derived key.

A record's key is the local part of its IRI, and records link to each other by key. Most keys are
hashes of the content, so identical records are one, and no record can be added to later.
"""

import dataclasses
import hashlib
import typing
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Enum, auto
from functools import cached_property
from typing import Annotated, Any, ClassVar, Self, TypeAlias, TypeVar, dataclass_transform

ID_NAMESPACE = "https://w3id.org/sysmlv2-testing/id/"
NAME_DIGITS = 16
"""How much of its digest is in a record's key."""

Key: TypeAlias = str
R = TypeVar("R", bound="Record")


class Form(Enum):
    """How a field's values are written."""

    TEXT = auto()
    LINK = auto()
    TIME = auto()
    URL = auto()
    INTEGER = auto()
    FLAG = auto()
    EARL = auto()


@dataclass(frozen=True)
class Term:
    """Marks a field with its predicate."""

    predicate: str
    form: Form = Form.TEXT


def link(predicate: str) -> Term:
    return Term(predicate, Form.LINK)


def flag(predicate: str) -> Term:
    return Term(predicate, Form.FLAG)


@dataclass(frozen=True)
class Field:
    """A field of a kind of record. One with `many` values is a set, kept as a sorted tuple."""

    name: str
    predicate: str
    form: Form
    many: bool
    required: bool

    def hashed(self, value: Any) -> str:
        """This field's part of the text that a record's digest is taken of. False is no value."""
        if value is None or value is False:
            return ""
        hashed = ""
        for item in value if self.many else (value,):
            text = str(item)
            hashed += f"\n{self.predicate} {len(text)} {text}"
        return hashed


Time = Annotated[str, Term("prov:startedAtTime", Form.TIME)]


@dataclass(frozen=True, kw_only=True)
class Record:
    KIND: ClassVar[str]
    TYPE: ClassVar[str]
    FIELDS: ClassVar[tuple[Field, ...]] = ()
    LINKS: ClassVar[tuple[Field, ...]] = ()

    def __post_init__(self) -> None:
        for field in self.FIELDS:
            if field.many:
                vars(self)[field.name] = tuple(sorted(set(getattr(self, field.name))))

    @cached_property
    def key(self) -> Key:
        return f"{self.KIND}-{self.local_name()}"

    @property
    def iri(self) -> str:
        return ID_NAMESPACE + self.key

    @property
    def topics(self) -> tuple[str, ...]:
        """The keys under which `Store.about` finds this record."""
        return ()

    def local_name(self) -> str:
        return self.content_digest()[:NAME_DIGITS]

    def content_digest(self) -> str:
        return self.digest_of(field.hashed(getattr(self, field.name)) for field in self.FIELDS)

    @classmethod
    def digest_of(cls, hashed_fields: Iterable[str]) -> str:
        return sha256(cls.TYPE + "".join(hashed_fields))

    def stated(self) -> list[tuple[Field, tuple[Any, ...]]]:
        """The fields that have values, in the order of their predicates. False is no value."""
        return [
            (field, value if field.many else (value,))
            for field in self.FIELDS
            if (value := getattr(self, field.name)) is not None
            and value is not False
            and value != ()
        ]

    def links(self) -> list[Key]:
        keys: list[Key] = []
        for field in self.LINKS:
            if value := getattr(self, field.name):
                keys += value if field.many else (value,)
        return keys

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return dataclasses.replace(self, **changes)


KINDS: dict[str, type[Record]] = {}
"""Every kind of record, by its RDF type. `svt.records.kinds` imports them all."""


@dataclass_transform(kw_only_default=True, frozen_default=True)
def record(kind: str, rdf_type: str) -> Callable[[type[R]], type[R]]:
    """Declare a kind of record: the prefix of its keys, and its class in the vocabulary."""

    def declare(cls: type[R]) -> type[R]:
        dataclass(frozen=True, kw_only=True)(cls)
        cls.KIND, cls.TYPE = kind, rdf_type
        cls.FIELDS = tuple(sorted(map(_field, dataclasses.fields(cls)), key=lambda f: f.predicate))
        cls.LINKS = tuple(field for field in cls.FIELDS if field.form is Form.LINK)
        KINDS[rdf_type] = cls
        return cls

    return declare


def _field(declared: dataclasses.Field[Any]) -> Field:
    python_type, term = typing.get_args(declared.type)
    many = typing.get_origin(python_type) is tuple
    required = declared.default is dataclasses.MISSING
    return Field(declared.name, term.predicate, term.form, many, required)


@dataclass(frozen=True, kw_only=True)
class Named(Record):
    """Something with a user-chosen id. Everything else about it is in its revisions."""

    NOUN: ClassVar[str]

    id: Annotated[str, Term("svtx:id")]

    def local_name(self) -> str:
        return self.id


@dataclass(frozen=True, kw_only=True)
class Revision(Record):
    """One state of something that can change. It replaces the revisions that it names."""

    of: Annotated[Key, link("prov:specializationOf")]
    parents: Annotated[tuple[Key, ...], link("prov:wasRevisionOf")] = ()

    @property
    def topics(self) -> tuple[str, ...]:
        return (self.of,)

    def says_the_same_as(self, other: "Revision") -> bool:
        return self.but(parents=()) == other.but(parents=())


def id_in(key: Key) -> str:
    """The id part of a `Named` record's key."""
    return key.partition("-")[2]


def sha256(content: bytes | str) -> str:
    data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()


def instant(moment: datetime) -> str:
    """A time as records hold it: UTC, to the millisecond. A time without a zone is UTC."""
    zoned = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return zoned.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def now() -> str:
    return instant(datetime.now(UTC))
