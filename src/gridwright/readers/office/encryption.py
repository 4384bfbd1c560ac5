"""Office files with a password: DOCX, PPTX, XLSX and XLSB in their envelope, and XLS."""

import io

from gridwright.core.extras import needs_extra
from gridwright.errors import MissingExtraError, PasswordError

_BUILT_IN_PASSWORD = "VelvetSweatshop"  # Excel's own, for a workbook that is only write-protected
_MOST_ROUNDS = 10_000_000  # of hashing the password ([MS-OFFCRYPTO] 2.3.4.10)


class EncryptedError(PasswordError):
    """A reader met a file that `decrypted` may open."""


def decrypted(data: bytes, name: str, password: str | None) -> bytes:
    locked = f"{name} is a password-protected Office file"
    try:
        with needs_extra("password", "Opening an Office file with a password"):
            from msoffcrypto import OfficeFile, exceptions
    except MissingExtraError as error:
        raise error if password else PasswordError(f"{locked}. {error}") from None
    plain = io.BytesIO()
    try:
        file = OfficeFile(io.BytesIO(data))
        if file.format == "ooxml" and file.info.get("spinValue", 0) > _MOST_ROUNDS:
            raise ValueError("its key takes more rounds than the format allows")
        file.load_key(password or _BUILT_IN_PASSWORD)
        file.decrypt(plain)  # which refuses a wrong password, without hashing it a second time
    except exceptions.InvalidKeyError as error:
        advice = "that password is wrong" if password else "give it with --password or password="
        raise PasswordError(f"{locked}; {advice}") from error
    except Exception as error:  # the library lets each of its parsers' errors through
        raise PasswordError(
            f"{locked} that cannot be opened ({str(error)[:80]}); open it in its program and save "
            "a copy without the password"
        ) from error
    return plain.getvalue()
