"""Errors that a user can act on."""


class Problem(Exception):
    """One plain sentence for the terminal; over HTTP also a code and a status."""

    def __init__(self, code: str, message: str, status: int = 400, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.code, self.message, self.status, self.retry_after = code, message, status, retry_after

    def as_json(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message}
