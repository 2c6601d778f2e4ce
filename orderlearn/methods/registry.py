"""The methods by name. Each is imported only when it is used."""

from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from orderlearn.core.errors import UserError
from orderlearn.core.settings import suggestion

if TYPE_CHECKING:
    from orderlearn.methods.method import Method

# A stage's code hash leaves this table out, so a new line here reruns no other method.
METHODS: dict[str, str] = {
    "order": "orderlearn.methods.order.method:OrderLearning",
    "order_ridge": "orderlearn.methods.ridge.with_order:OrderAndRidge",
    "ridge": "orderlearn.methods.ridge.method:Ridge",
    "mv": "orderlearn.methods.baselines.mean_variance:MeanVariance",
    "dex": "orderlearn.methods.baselines.dex:Dex",
    "or_cnn": "orderlearn.methods.baselines.or_cnn:OrCnn",
    "mwr": "orderlearn.methods.baselines.mwr:MovingWindow",
    "mwr_local": "orderlearn.methods.baselines.mwr_local:LocalWindows",
    "drc_orid": "orderlearn.methods.order.drc_orid:DrcOrid",
    "reg_net": "orderlearn.methods.baselines.reg_net:RegNet",
    "gol": "orderlearn.methods.baselines.gol:GeometricOrder",
    "bradley_terry": "orderlearn.methods.scores.method:BradleyTerry",
    "zero_shot": "orderlearn.methods.language.methods:ZeroShot",
    "ordinalclip": "orderlearn.methods.language.methods:OrdinalClip",
    "l2rclip_i": "orderlearn.methods.language.methods:L2rclipI",
    "l2rclip": "orderlearn.methods.language.methods:L2rclip",
}


def target(name: str) -> str:
    """Return the method's `module:attribute`, from the table or from an installed package."""
    if name in METHODS:
        return METHODS[name]
    installed = entry_points(group="orderlearn.methods")
    if name not in installed.names:
        known = [*METHODS, *sorted(installed.names)]
        hint = suggestion(name, known) or f". There are: {', '.join(known)}"
        raise UserError(f"There is no method {name!r}{hint}")
    return f"{installed[name].module}:{installed[name].attr}"


def method(name: str) -> type["Method"]:
    """Import the method's class."""
    return resolve_name(target(name))
