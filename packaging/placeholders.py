"""Stands in for parts of SciPy and scikit-learn that those import, and that famgui never calls.

The bundle leaves them out. Importing from one works; calling what was imported raises an error.
"""

import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

_PARTS = {
    "scipy": "cluster datasets differentiate fft fftpack integrate interpolate io odr signal stats",
    "scipy.optimize": "_highspy _linprog _milp _shgo _slsqplib _trustregion_constr _trustregion_krylov",
    "scipy.spatial": "_qhull transform",
    "sklearn": "covariance datasets decomposition ensemble feature_extraction feature_selection "
    "gaussian_process inspection isotonic manifold neighbors tree",
    "sklearn.cluster": "_agglomerative _bicluster _birch _bisect_k_means _dbscan _hdbscan _kmeans "
    "_mean_shift _optics _spectral",
    "sklearn.linear_model": "_cd_fast _passive_aggressive _perceptron _sag _stochastic_gradient",
    "sklearn.metrics": "cluster",
    "sklearn.preprocessing": "_discretization _polynomial _target_encoder",
}
LEFT_OUT = tuple(f"{package}.{part}" for package, parts in _PARTS.items() for part in parts.split())


def is_left_out(module: str) -> bool:
    return f"{module}.".startswith(tuple(f"{name}." for name in LEFT_OUT))


class _Placeholder(ModuleType):
    __all__ = []  # noqa: RUF012

    def __getattr__(self, name: str) -> type:
        def refuse(*_arguments: object, **_options: object) -> None:
            raise NotImplementedError(f"The bundle leaves out {self.__name__}: see packaging/placeholders.py")

        if name.startswith("__"):
            raise AttributeError(name)
        return type(name, (), {"__new__": refuse})  # a class, since some are subclassed


class _Finder(MetaPathFinder, Loader):
    def find_spec(self, name: str, _path: object, _target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if is_left_out(name) else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Placeholder(spec.name)

    def exec_module(self, _module: ModuleType) -> None:
        pass


def install() -> None:
    sys.meta_path.insert(0, _Finder())
