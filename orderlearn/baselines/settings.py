"""Settings of the `baseline` stage."""

from typing import Any, Literal

from pydantic import PositiveInt

from orderlearn.order.relations import Order
from orderlearn.training.settings import OnData, Training

Method = Literal["mv", "dex", "or_cnn", "mwr", "gol"]
NEIGHBOURS = {"mwr": 5, "gol": 50}


class BaselineSettings(Training):
    method: Method = "mv"
    window: Order = Order()
    neighbours: PositiveInt | None = None

    def estimation(self) -> dict[str, Any]:
        """What this method's card must hold."""
        usual = NEIGHBOURS.get(self.method)
        window = self.window if self.method == "mwr" else None
        return {"window": window, "neighbours": usual and (self.neighbours or usual)}


class Baseline(BaselineSettings, OnData):
    pass
