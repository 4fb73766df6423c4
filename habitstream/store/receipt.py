"""What a caller holds while the store works."""

from concurrent import futures


class Receipt(futures.Future[str | None]):
    """One call to the store. Its result is None, or why it failed. It is not worth more than `patience` seconds."""

    def __init__(self, patience: float, slow: str) -> None:
        super().__init__()
        self.set_running_or_notify_cancel()
        self.patience = patience
        self._slow = slow

    def error(self, wait: bool = False) -> str | None:
        try:
            return self.result(self.patience if wait else 0)
        except futures.TimeoutError:
            return self._slow


def settled(error: str | None) -> Receipt:
    receipt = Receipt(0, "")
    receipt.set_result(error)
    return receipt
