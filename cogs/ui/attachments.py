"""Packs a document into files within Discord's size limit."""

import io
import math
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched
from pathlib import PurePath
from typing import cast

import discord


class RecordTooLargeError(Exception):
    """One record exceeds the size limit even when it is zipped by itself."""


@dataclass(frozen=True)
class Document[T]:
    file_name: str
    records: Sequence[T]
    render: Callable[[Sequence[T]], Iterable[bytes]]
    """Yields a complete file, such as a CSV with its header, for any slice of `records`."""


def pack_files[T](document: Document[T], size_limit: int) -> list[discord.File]:
    """Return `document` as one file, else as one ZIP, else as numbered ZIPs, in order.

    No file exceeds `size_limit` bytes. Compression is too slow for the event loop.
    Raises `RecordTooLargeError` if no split is small enough.
    """
    if sum(map(len, document.render(document.records))) <= size_limit:
        content = b"".join(document.render(document.records))
        return [discord.File(io.BytesIO(content), document.file_name)]
    part_count = 1
    while True:
        archives = list(_zip_parts(document, part_count))
        max_size = max(len(content) for _name, content in archives)
        if max_size <= size_limit:
            return [discord.File(io.BytesIO(content), name) for name, content in archives]
        if part_count >= len(document.records):
            raise RecordTooLargeError(f"{max_size} bytes exceed size_limit={size_limit}")
        part_count = math.ceil(part_count * max_size / size_limit)


def _zip_parts[T](document: Document[T], part_count: int) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of up to `part_count` archives with equally many records."""
    path = PurePath(document.file_name)
    part_length = math.ceil(len(document.records) / part_count)
    parts = batched(document.records, part_length, strict=False) if part_length else [()]
    for number, records in enumerate(parts, start=1):
        stem = path.stem if part_count == 1 else f"{path.stem}-{number}"
        buffer = io.BytesIO()
        with (
            zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive,
            # zlib releases the GIL for each write, which pays only for a large one.
            io.BufferedWriter(cast(io.RawIOBase, archive.open(stem + path.suffix, "w"))) as file,
        ):
            file.writelines(document.render(records))
        yield f"{stem}.zip", buffer.getvalue()
