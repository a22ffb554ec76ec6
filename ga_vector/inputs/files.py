"""Opening a user's file."""

from pathlib import Path

from ga_vector.core.errors import InputError

MAX_BYTES = 100_000_000


def read_bytes(file: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        if file.stat().st_size > limit:
            raise InputError(f"{file}: is larger than the limit of {limit // 1_000_000} MB.")
        return file.read_bytes()
    except OSError as error:
        raise InputError(f"{file}: cannot be read: {str(error.strerror).lower()}.") from None


def read_text(file: Path, limit: int = MAX_BYTES) -> str:
    return decode(read_bytes(file, limit), file)


def decode(content: bytes, file: Path) -> str:
    if b"\0" in content:
        raise InputError(f"{file}: is not UTF-8 text. Save it as that.")
    return content.decode("utf-8-sig", errors="replace")
