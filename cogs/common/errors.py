"""Maps exceptions to messages for the user and to log records for the operator."""

import logging

from cogs.common.job_queue import AlreadyQueuedError, QueueFullError
from cogs.ui.language import N_, _
from data.database import StorageError, StorageErrorKind

log = logging.getLogger(__name__)

_STORAGE_ERROR_MESSAGES = {
    StorageErrorKind.BUSY: N_("I couldn't save that: my database is busy. Try again in a moment."),
    StorageErrorKind.FULL: N_(
        "I couldn't save that: my disk is full. Please tell whoever runs this bot."
    ),
    StorageErrorKind.READ_ONLY: N_(
        "I couldn't save that: my database is read-only. Please tell whoever runs this bot."
    ),
    StorageErrorKind.IO_ERROR: N_(
        "I couldn't save or read that: my disk is full or faulty. "
        "Please tell whoever runs this bot."
    ),
}


def report_error(error: Exception, operation: str) -> str:
    """Log `error` unless it is a queue rejection, and return the message for the user.

    `operation` identifies the command or button in the log.
    """
    match error:
        case AlreadyQueuedError():
            return _("One at a time, please: I'm still working on your last request.")
        case QueueFullError():
            return _("I've got my hands full. Please try again in a minute.")
    log_error(error, operation)
    if isinstance(error, StorageError):
        return _(_STORAGE_ERROR_MESSAGES[error.kind])
    return _("Sorry, I dropped something there. Your game is safe; please try again.")


def log_error(error: Exception, operation: str) -> None:
    """Log `error`, with a traceback unless it is a storage failure."""
    if isinstance(error, StorageError):
        log.error("The database refused %s: %s", operation, error)
    else:
        log.error("Unexpected error in %s", operation, exc_info=error)
