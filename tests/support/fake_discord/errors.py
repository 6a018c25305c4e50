"""Error responses of the fake Discord server."""


class ApiError(Exception):
    def __init__(self, status, code, message):
        self.status, self.code, self.message = status, code, message
        self.details = {}


class InvalidEmojiError(ApiError):
    """A 50035 that is not counted as an invalid payload, because the bot did not cause it."""

    def __init__(self, row_index, column_index):
        super().__init__(400, 50035, "Invalid Form Body")
        error = {"code": "BUTTON_COMPONENT_INVALID_EMOJI", "message": "Invalid emoji"}
        button = {"emoji": {"id": {"_errors": [error]}}}
        self.details = {
            "errors": {"components": {str(row_index): {"components": {str(column_index): button}}}}
        }
