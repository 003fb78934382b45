"""Reading a ZIP archive in memory, and refusing one that is not safe to give to a tool.

Readers differ: some follow the directory at the end, others the header before each member, and
some trust a declared size. So an archive is accepted only if all of them would find the same.
"""

import io
import re
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator

from svt.errors import Refusal
from svt.records.inputs import MAX_CASE_MB, MAX_FILES, MAX_FIXTURE_MB

SIGNATURE = b"PK\x03\x04"
_HEADER = struct.Struct("<4s2x2H4x3L2H")
_END = struct.Struct("<4s4x2H2LH")
_DESCRIPTOR = b"PK\x07\x08"
_ENCRYPTED, _SIZES_FOLLOW = 0x41, 0x08
# Times, owners and the mark of a jar. Other fields can rename a member or make it a link.
_HARMLESS_FIELDS = (0x000A, 0x5455, 0x5855, 0x7855, 0x7875, 0xCAFE)
_LONGEST_NAME = 1000
# Windows drops the dots and spaces at the end of a name, and reads a colon as a drive or a stream.
_ESCAPING = re.compile(r"\A/|[\\:\x00-\x1f]|(?:\A|/)(?!\./)[. ]+(?:/|\Z)")
_PACKED = re.compile(rb"\x1f\x8b|BZh[1-9]1AY|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd|(?s:.{257})ustar")
_AMBIGUOUS = "its headers and its directory do not describe the same bytes"


def read_archive(content: bytes) -> list[tuple[str, bytes]]:
    """The path and content of each file, in order. A path may be repeated. Raises `Refusal`."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return list(_files(content, archive))
    except (zipfile.BadZipFile, zlib.error, struct.error, ValueError, NotImplementedError) as error:
        raise Refusal(f"it is not a readable ZIP archive ({error})") from None


def _files(content: bytes, archive: zipfile.ZipFile) -> Iterator[tuple[str, bytes]]:
    members = sorted(archive.infolist(), key=lambda member: member.header_offset)
    if len(members) > MAX_FILES:
        raise Refusal(f"it is over the limit of {MAX_FILES:,} members")
    position, room = 0, MAX_CASE_MB * 2**20
    for member in members:
        _check_entry(member)
        packed, position = _packed(content, member, position)
        data = _expanded(member, packed, min(room, MAX_FIXTURE_MB * 2**20))
        if SIGNATURE in data or _PACKED.match(data):
            raise Refusal(f"its member {member.filename!r} holds another archive")
        room -= len(data)
        if not member.is_dir():
            yield member.filename, data
    end = len(content) - len(archive.comment) - _END.size
    count = len(members)
    expected = (b"PK\x05\x06", count, count, end - position, position, len(archive.comment))
    if _END.unpack_from(content, end) != expected or SIGNATURE in content[position:]:
        raise Refusal(_AMBIGUOUS)


def _check_entry(member: zipfile.ZipInfo) -> None:
    name = member.orig_filename
    if not 0 < len(name) <= _LONGEST_NAME:
        raise Refusal(f"a member's name is empty, or over {_LONGEST_NAME:,} characters")
    if _ESCAPING.search(name):
        raise Refusal(f"its member {name!r} could be written outside the archive's folder")
    if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
        raise Refusal(f"its member {name!r} is a link or a device")
    is_plain = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if member.flag_bits & _ENCRYPTED or not is_plain:
        raise Refusal(f"its member {name!r} is encrypted, or is neither stored nor deflated")
    _check_fields(name, member.extra)


def _check_fields(name: str, extra: bytes) -> None:
    position = 0
    while position < len(extra):
        kind, length = struct.unpack_from("<2H", extra, position)
        if kind not in _HARMLESS_FIELDS:
            raise Refusal(f"its member {name!r} has the extra field {kind:#06x}, which svt refuses")
        position += 4 + length


def _packed(content: bytes, member: zipfile.ZipInfo, position: int) -> tuple[bytes, int]:
    """A member's bytes, and where the next one must begin. A gap could hide another member."""
    signature, flags, method, *sizes, name_length, extra_length = _HEADER.unpack_from(
        content, position
    )
    extra = position + _HEADER.size + name_length
    start = extra + extra_length
    end = after = start + member.compress_size
    name = content[position + _HEADER.size : extra].decode("utf-8" if flags & 0x800 else "cp437")
    declared = [member.CRC, member.compress_size, member.file_size]
    if flags & _SIZES_FOLLOW and all(n in (0, d) for n, d in zip(sizes, declared, strict=True)):
        after += len(_DESCRIPTOR) if content.startswith(_DESCRIPTOR, end) else 0
        sizes, after = list(struct.unpack_from("<3L", content, after)), after + 12
    header = (signature, position, name, flags, method, sizes)
    entry = (member.header_offset, member.orig_filename, member.flag_bits, member.compress_type)
    if header != (SIGNATURE, *entry, declared):
        raise Refusal(_AMBIGUOUS)
    _check_fields(name, content[extra:start])
    return content[start:end], after


def _expanded(member: zipfile.ZipInfo, packed: bytes, room: int) -> bytes:
    data, is_whole = packed, True
    if member.compress_type == zipfile.ZIP_DEFLATED:
        stream = zlib.decompressobj(-zlib.MAX_WBITS)
        data = stream.decompress(packed, room + 1)
        is_whole = stream.eof and not stream.unused_data
    if len(data) > room:
        limits = f"{MAX_FIXTURE_MB} MB for a member and {MAX_CASE_MB} MB in all"
        raise Refusal(f"it expands past the limits of {limits}")
    if not is_whole or (len(data), zlib.crc32(data)) != (member.file_size, member.CRC):
        raise Refusal(f"its member {member.filename!r} does not have its declared size or checksum")
    return data
