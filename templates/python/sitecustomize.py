"""Makes Python import the project from realcheck's temporary checkout, though it is installed from the live tree."""

import importlib.machinery
import importlib.util
import os
import sys

HERE = os.path.dirname(__file__)
with open(os.path.join(HERE, "move.txt"), encoding="utf-8") as move:
    LIVE, CHECKOUT = (folder + os.sep for folder in move.read().split("\0"))
# An environment or interpreter that lies inside the project is not the project's code.
ENVIRONMENTS = tuple({os.path.realpath(p) + os.sep for p in (sys.prefix, sys.base_prefix)} - {LIVE})


def moved(path):
    real = os.path.realpath(path) + os.sep
    if not os.path.isabs(path) or not real.startswith(LIVE) or "site-packages" in real:
        return path
    if any(real.startswith(folder) and folder.startswith(LIVE) for folder in ENVIRONMENTS):
        return path
    return os.path.normpath(CHECKOUT + real[len(LIVE) :])


class MovedFinder:
    """Stands in for an import hook that an editable install has registered."""

    def __init__(self, finder):
        self.finder = finder

    def __getattr__(self, name):
        return getattr(self.finder, name)

    def find_spec(self, name, path=None, target=None):
        spec = self.finder.find_spec(name, path, target)
        if spec is None or not spec.origin or moved(spec.origin) == spec.origin:
            return spec
        origin = moved(spec.origin)
        return importlib.util.spec_from_file_location(name, origin) if os.path.exists(origin) else None


def move_imports():
    sys.path[:] = [moved(entry) for entry in sys.path if entry != HERE]
    for index, finder in enumerate(sys.meta_path):
        if "editable" in getattr(finder, "__module__", ""):
            sys.meta_path[index] = MovedFinder(finder)
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            # setuptools looks these up for namespace packages, and for modules that only the checkout has.
            mapping = getattr(module, "MAPPING", {})
            mapping.update({package: moved(path) for package, path in mapping.items()})
            for paths in getattr(module, "NAMESPACES", {}).values():
                paths[:] = map(moved, paths)


def run_hidden_sitecustomize():
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize")
    if spec:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


move_imports()
run_hidden_sitecustomize()
