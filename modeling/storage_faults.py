"""What to tell a user whose files could not be read or written."""


def describe_storage_fault(error: OSError) -> str:
    # NumPy reports a full disk by the bytes that it could not write, with no error number.
    cause = error.strerror or f"{error}, so the disk may be full"
    return f"Cannot read or write {error.filename or 'a file'}: {cause}."
