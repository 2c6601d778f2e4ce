"""Settings of the `baseline` stage."""

from typing import Any, Literal

from pydantic import PositiveInt

from orderlearn.order.relations import Order
from orderlearn.training.settings import OnData, Training

Method = Literal["mv", "dex", "or_cnn", "mwr", "gol"]


class BaselineSettings(Training):
    method: Method = "mv"
    window: Order = Order()
    neighbours: PositiveInt | None = None

    def estimation(self, images: int) -> dict[str, Any]:
        """What this method's card must hold."""
        if self.method == "mwr":
            return {"window": self.window, "neighbours": self.neighbours or 5}
        if self.method == "gol":
            # In a small set, many neighbours would pull every estimate to the mean.
            return {"neighbours": self.neighbours or min(100, max(3, images // 50))}
        return {}


class Baseline(BaselineSettings, OnData):
    pass
