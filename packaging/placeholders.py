"""Stands in for parts of SciPy and scikit-learn that those import, and that famgui never calls.

The bundle leaves them out. Importing from one works; calling what was imported raises an error.
"""

import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

_PARTS = {
    "scipy": "cluster datasets differentiate fft fftpack integrate interpolate io ndimage odr signal stats",
    "scipy.linalg": "_batched_linalg _decomp_interpolative _decomp_update _fblas "
    "_flapack _linalg_pythran _matfuncs_expm _matfuncs_schur_sqrtm interpolative lapack",
    "scipy.optimize": "_group_columns _highspy _linprog _lsq _milp _minpack _moduleTNC _pava_pybind _shgo "
    "_slsqplib _trustregion_constr _trustregion_exact _trustregion_krylov",
    "scipy.sparse.csgraph": "_flow _matching _shortest_path _traversal",
    "scipy.sparse.linalg": "_dsolve _eigen _expm_multiply _funm_multiply_krylov _isolve _matfuncs _norm "
    "_propack",
    "scipy.spatial": "_qhull transform",
    "scipy.special": "_specfun",
    "sklearn": "covariance datasets decomposition ensemble feature_extraction feature_selection "
    "gaussian_process inspection isotonic manifold neighbors tree",
    "sklearn.cluster": "_agglomerative _bicluster _birch _bisect_k_means _dbscan _hdbscan _kmeans "
    "_mean_shift _optics _spectral",
    "sklearn.linear_model": "_cd_fast _passive_aggressive _perceptron _sag _stochastic_gradient",
    "sklearn.metrics": "_dist_metrics _pairwise_distances_reduction cluster pairwise",
    "sklearn.preprocessing": "_discretization _polynomial _target_encoder",
    "sklearn.utils": "sparsefuncs_fast",
}
# What others take from a package that has it from one of those parts by `import *`.
_TAKEN_BY_STAR = {"scipy.sparse.linalg._isolve": ["cg", "lsqr"]}
LEFT_OUT = tuple(f"{package}.{part}" for package, parts in _PARTS.items() for part in parts.split())


def is_left_out(module: str) -> bool:
    return f"{module}.".startswith(tuple(f"{name}." for name in LEFT_OUT))


class _Placeholder(ModuleType):
    @property
    def __all__(self) -> list[str]:
        return _TAKEN_BY_STAR.get(self.__name__, [])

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
