"""No archive reaches a tool if it could write outside its folder or expand past the limits."""

import io
import stat
import struct
import zipfile
import zlib

import pytest

from svt.errors import Refusal
from svt.methods import METHODS
from svt.methods.archives import read_archive
from svt.methods.base import bare_claim
from svt.methods.input_controls import control_archive
from svt.methods.inputs import readable
from svt.methods.validation import validated
from svt.records.inputs import CaseInput

TEXT = b"package Kiln;\n"


class Pipe(io.BytesIO):
    """It cannot seek, so each member's sizes follow its bytes."""

    def seek(self, *_):
        raise OSError


def zipped(*members, into=io.BytesIO, method=zipfile.ZIP_DEFLATED, **attributes):
    with zipfile.ZipFile(buffer := into(), "w") as archive:
        for name, data in members or [("m.sysml", TEXT)]:
            member = zipfile.ZipInfo(name)
            for key, value in attributes.items():
                setattr(member, key, value)
            archive.writestr(member, data, method, 1)
    return buffer.getvalue()


def understated(data, size):
    """Both headers give the size and the checksum of the first bytes only."""
    content = zipped(("m.sysml", data))
    for true, false in ((zlib.crc32(data), zlib.crc32(data[:size])), (len(data), size)):
        content = content.replace(struct.pack("<L", true), struct.pack("<L", false))
    assert zipfile.ZipFile(io.BytesIO(content)).read("m.sysml") == data[:size]
    return content


def hiding(name):
    """A member that only a reader which goes from header to header finds."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("m.sysml", TEXT)
        archive.writestr(name, TEXT)
        archive.filelist.pop()
    return buffer.getvalue()


@pytest.mark.parametrize("into", [io.BytesIO, Pipe])
@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_an_ordinary_archive_gives_its_files(into, method):
    files = [(".meta.json", b"{}"), ("./in/a..b é.sysml", TEXT), ("empty", b"")]
    assert read_archive(zipped(("in/", b""), *files, into=into, method=method)) == files


@pytest.mark.parametrize(
    "name", ["/m", "../m", "a/../../m", "a/..", "..\\m", "a\\m", "C:m", ".. /m", "a\nb"]
)
def test_a_name_that_could_leave_the_folder_is_refused(name):
    with pytest.raises(Refusal, match="outside"):
        read_archive(zipped((name, TEXT)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: zipped(external_attr=(stat.S_IFLNK | 0o777) << 16), "link"),
        (lambda: zipped(extra=b"\x75\x70\x09\x00\x01....../m"), "extra field 0x7075"),
        (lambda: zipped(method=zipfile.ZIP_BZIP2), "neither stored nor deflated"),
        (lambda: zipped(("m.sysml", zipped())), "another archive"),
        (lambda: zipped(*((str(n), b"") for n in range(1001))), "1,000 members"),
        (lambda: zipped(("m", bytes(21 * 2**20))), "expands past"),
        (lambda: zipped(*((name, bytes(17 * 2**20)) for name in "abcdef")), "expands past"),
        (lambda: understated(bytes(21 * 2**20), 9), "expands past"),
        (lambda: understated(TEXT * 99, 9), "declared size"),
        (lambda: hiding("../m"), "same bytes"),
        (lambda: zipped(("../m", TEXT)) + zipped(), "same bytes"),
        (lambda: zipped().replace(b"m.sysml", b"../m.ml", 1), "same bytes"),
        (lambda: zipped()[:-1], "not a readable ZIP"),
    ],
)
def test_an_unsafe_archive_is_refused_with_the_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        read_archive(content())


def test_a_damaged_byte_gives_a_refusal_or_the_same_files():
    content = zipped(("a", TEXT), ("b", TEXT))
    for position in range(len(content)):
        damaged = bytearray(content)
        damaged[position] ^= 0xFF
        try:
            assert read_archive(bytes(damaged)) == read_archive(content)
        except Refusal as refusal:
            assert refusal.message


def case(files, **fields):
    usual = {"id": "a", "description": "A case.", "intent": "i", "method": "structural-check"}
    return CaseInput(**usual | fields, files=files)


@pytest.mark.parametrize("name", ["m.kpar", "M.KPAR", "m.sysml"])
def test_a_case_with_an_unsafe_archive_is_refused_under_any_name(name):
    with pytest.raises(Refusal, match=f"{name} is refused.*outside"):
        validated(case({name: zipped(("../m", TEXT))}))


@pytest.mark.parametrize("method", METHODS)
def test_no_method_asks_about_an_unsafe_archive_from_another_ledger(method):
    claim = bare_claim(method, "m.kpar")
    with pytest.raises(Refusal, match="outside"):
        METHODS[method].task(claim, {"m.kpar": control_archive()}, {"m.kpar": zipped(("/m", b""))})


def test_only_a_model_that_must_be_rejected_may_be_text_under_an_archives_name():
    good, text = {"m.kpar": control_archive()}, {"m.kpar": TEXT}
    assert validated(case(text, expected="rejected", twin=good)).files == text
    for refused in (
        case(text, expected="accepted"),
        case(good, expected="rejected", twin=text),
        case({"m.kpar": b"\x1f\x8b\x08\x00"}, expected="rejected", twin=good),
    ):
        with pytest.raises(Refusal, match="not a readable ZIP"):
            validated(refused)


def test_people_are_shown_the_files_in_an_archive():
    assert readable("m.kpar", zipped()) == b"==> m.sysml <==\n" + TEXT
    assert b"which is refused" in readable("m.kpar", hiding("x"))
    assert readable("m.json", b"[]") == b"[]"
